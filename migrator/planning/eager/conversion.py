"""Everything that turning one test into eager code takes, or the reason why it cannot be done."""

import ast
from itertools import groupby

from msgspec import Struct

from migrator.analysis.calls.summaries import summarize
from migrator.analysis.calls.summary import Effects, Site
from migrator.analysis.flow.values import Run, Values
from migrator.analysis.graph.draws import asserted_draws
from migrator.analysis.graph.fetch_forms import Form, form_of, parts_of
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Refusal, RefusalKind
from migrator.planning.eager.errors import end_of_sequence, guards_of, mark_suspects
from migrator.planning.eager.folds import Fold, dropped_by, plan_folds
from migrator.planning.eager.gradient_checks import GradientCheck, read_gradient_checks
from migrator.planning.eager.leftovers import ops_that_are_run, unused_statements
from migrator.planning.eager.motion import inputs_hold
from migrator.planning.eager.replays import Replay, Way, plan_replays
from migrator.planning.eager.resources import (
    Resource,
    Resources,
    read_resources,
)
from migrator.planning.eager.scaffolding import Scaffolding, read_scaffolding
from migrator.planning.eager.steps import MAX_RUNS, Origin, Program, mark_draws
from migrator.planning.eager.subjects import check_subject
from migrator.planning.eager.traces.plan import Traces, plan_traces
from migrator.planning.effect_causes import obstacle_of


class Conversion(Struct):
    program: Program
    folds: list[Fold]
    scaffolding: Scaffolding
    resources: Resources
    traces: Traces
    gradient_checks: list[GradientCheck]
    replays: list[Replay]
    restarted: dict[Run, Resource]  # The runs that become `iterator = iter(dataset)`.
    unrun: list[ast.stmt]  # They build stateful ops that nothing runs, or served only those.
    run_ops: list[ast.Attribute]  # Each `.op` that is only run.
    ends: list[ast.expr] | None  # See `end_of_sequence`.
    effects: Effects  # What its own code still does afterwards.

    @property
    def form(self) -> str:
        """Tells it from a weaker conversion of the same code, whose evidence is none for it."""
        is_kept = any(each.is_kept for each in self.resources.assignments)
        parts = self.traces.has_any, self.gradient_checks, self.scaffolding.placements, self.folds
        return "keeps the graph's checks" if is_kept or any(parts) else ""

    @property
    def parameters(self) -> list[ast.Call]:
        """The placeholders that become parameters of a traced function."""
        return [p.call for each in self.traces.functions for p in each.placeholders]

    @property
    def suits_graphs(self) -> bool:
        """Whether the converted code also works in a graph, through `self.evaluate`."""
        values = self.program.values
        has_state = self.resources.all or self.resources.initializer_runs or self.unrun
        is_forced = any(each.force_gpu for each in self.scaffolding.placements.values())
        return not (has_state or is_forced or self.gradient_checks or self.folds) and all(
            values.evaluator(run.call) for run in values.runs
        )


def plan_conversion(values: Values, beyond: Effects | None) -> Conversion:
    """Raises `Refusal` unless a conversion of the whole function can be written.

    `beyond` is what a test's callees do. For a helper it is None: its callers answer for that.
    """
    if len(values.runs) > MAX_RUNS:
        raise Refusal(Cause.TOO_MANY_RUNS, values.test.node)
    folds = plan_folds(values.module, values.test.node)
    program = _folded(values, folds)
    values = program.values
    _check_effects(program, beyond or {})
    scaffolding = read_scaffolding(program)
    resources = read_resources(program)
    mark_draws(program)
    restarted = _place_initializers(program, resources)
    checks = read_gradient_checks(program, scaffolding)
    effects = _check_own_code(program)

    runs = [run for run in values.runs if run not in resources.initializer_runs]
    runs = sorted(
        [*runs, *restarted], key=lambda run: (run.call.end_lineno, run.call.end_col_offset)
    )
    check_subject(program, resources)
    _check_fetches(program, runs)
    traces = plan_traces(program, scaffolding, resources, checks, runs)
    traced = traces.runs
    mark_suspects(program, [run for run in runs if run not in traced])
    replays = plan_replays(program, scaffolding, runs, traced)
    unrun = [*scaffolding.graph_statements, *_find_unrun(program, replays, traces)]
    unrun += _find_unused(program, scaffolding, replays, traces, folds)
    ends = None if _is_shadowed(program, "next") else end_of_sequence(program, runs)
    if resources.iterators and _is_shadowed(program, "iter"):
        raise Refusal(Cause.SHADOWED_BUILTIN, resources.iterators[0].call, "iter")
    conversion = Conversion(
        program,
        folds,
        scaffolding,
        resources,
        traces,
        checks,
        replays,
        restarted,
        unrun,
        ops_that_are_run(program, runs),
        ends,
        effects,
    )
    _check_steps_stay(conversion)
    _check_no_block_is_emptied(conversion)
    return conversion


def _folded(values: Values, folds: list[Fold]) -> Program:
    dropped = {node for fold in folds for node in dropped_by(values.module, fold)}
    program = Program(values.without(dropped) if folds else values)
    program.understood |= dropped
    for fold in folds:
        program.unwrapped[fold.statement] = fold.kept
    return program


def _is_shadowed(program: Program, builtin: str) -> bool:
    return program.module.index.scopes[program.function].owner(builtin) is not None


def _check_effects(program: Program, effects: Effects) -> None:
    for effect in sorted(effects, reverse=True):
        obstacle = obstacle_of(effect, effects[effect], program.module.path)
        # Only a run can show which paths through a library are taken.
        if obstacle.cause.kind is RefusalKind.UNWRITABLE and not obstacle.path:
            raise Refusal.of(obstacle)


def _check_own_code(program: Program) -> Effects:
    values, module = program.values, program.module
    hidden = {part for node in program.understood for part in _chain(node)}
    nodes = [node for node in module.walk(program.function) if node not in hidden]
    own: Effects = {}
    # A summary keeps one site for each effect, and any one of them may be the unwritable one.
    for _, line in groupby(nodes, lambda node: getattr(node, "lineno", None)):
        effects = summarize(module, line, program.function).effects
        _check_effects(program, effects)
        own = effects | own
    if values.runs:
        own.setdefault(Effect.EVALUATE, Site.of(module, values.runs[0].call))
    for draw, _ in asserted_draws(values):
        raise Refusal(Cause.ASSERTED_DRAWS, draw)
    return own


def _chain(node: ast.AST) -> list[ast.AST]:
    """`a.b.c`, `a.b` and `a`."""
    chain = [node]
    while isinstance(link := chain[-1], ast.Attribute) and not isinstance(link.value, ast.Call):
        chain.append(link.value)
    return chain


def _place_initializers(program: Program, resources: Resources) -> dict[Run, Resource]:
    """Removes initializers, but for those of iterators that must be made anew where they run."""
    restarted: dict[Run, Resource] = {}
    for iterator in resources.iterators:
        assert iterator.dataset
        for draw in program.trace(iterator.dataset).of_kind(Origin.DRAW):
            del program.origins[draw]
        trace = program.trace(iterator.dataset)
        if set(trace.origins.values()) - ({Origin.FEED} if iterator.initializers else set()):
            raise Refusal(Cause.ITERATOR, iterator.call)
        runs = iterator.initializers
        if any(guards_of(program, run.call) for run in runs):
            raise Refusal(Cause.ITERATOR, iterator.call)
        moved = [run for run in runs if program.context(run.call) != program.context(iterator.call)]
        if trace.origins or moved or len(runs) > 1:
            if iterator.descriptions or iterator.is_described:
                raise Refusal(Cause.ITERATOR, iterator.call)
            own: set[ast.AST] = {name for step in trace.steps for name in program.bound_by(step)}
            holds = all(inputs_hold(program, iterator.dataset, r.call, own=own) for r in runs)
            if not holds:
                raise Refusal(Cause.IMMOVABLE, iterator.call)
            program.removed.add(program.statement_of(iterator.call))
            restarted |= {Run(r.call, "iterate", iterator.dataset, r.feed): iterator for r in runs}
    kept = {run.call for run in restarted}
    for run in resources.initializer_runs:
        if run.call not in kept:
            if run.feed:
                raise Refusal(Cause.INITIALIZER, run.call)
            program.removed.add(program.statement_of(run.call))
    program.removed |= resources.initializer_statements
    return restarted


def _check_fetches(program: Program, runs: list[Run]) -> None:
    values, module = program.values, program.module
    for run in runs:
        if run.kind == "iterate":
            continue
        needs_numpy = run.kind != "assertion" and not values.evaluator(run.call)
        forms = {form_of(values, run, each) for each in parts_of(run.fetch) if needs_numpy}
        is_read = not isinstance(module.parent(run.call), ast.Expr) or len(forms) > 1
        if Form.NOT_DENSE in forms or (Form.NO_VALUE in forms and is_read):
            raise Refusal(Cause.NO_NUMPY, run.call)
        if Form.LIKELY_A_TENSOR in forms:
            program.doubt(Cause.NOT_PLAIN, run.call)


def _find_unrun(program: Program, replays: list[Replay], traces: Traces) -> list[ast.stmt]:
    """Eagerly an op runs as it is built, so one with an effect that no run needs must go."""
    module = program.module
    needed = {node for replay in replays for node in replay.trace.origins}
    needed |= {
        node for each in traces.functions for code in each.code for node in module.walk(code)
    }
    unrun = []
    for node, kind in program.origins.items():
        is_own = module.function_of(node) is program.function or kind is not Origin.ASSIGN
        if kind in (Origin.ASSIGN, Origin.NEXT, Origin.FEED) and is_own and node not in needed:
            statement, name = program.statement_of(node), program.target_of(node)
            uses = program.uses.get(name, []) if name else []
            is_unused = program.spent.issuperset(uses) if name else module.parent(node) is statement
            has_runs = any(run.call in module.walk(statement) for run in program.values.runs)
            if not is_unused or has_runs or not (name or isinstance(statement, ast.Expr)):
                raise Refusal(Cause.IMMOVABLE, node)
            unrun.append(statement)
    program.removed.update(unrun)
    return unrun


def _find_unused(
    program: Program,
    scaffolding: Scaffolding,
    replays: list[Replay],
    traces: Traces,
    folds: list[Fold],
) -> list[ast.stmt]:
    module = program.module
    # A feed's values live on where they are fed, and a dataset where its iterator starts over.
    fed = {value for replay in replays for value in replay.feed.values()}
    for traced in traces.functions:
        feeds = (scaffolding.feeds.get(u.run.call, {}) for u in traced.value_uses if u.run)
        fed |= {feed[each] for feed in feeds for each in traced.placeholders}
    spare = (value for feed in scaffolding.feeds.values() for value in feed.values())
    gone = {node for value in spare if value not in fed for node in module.walk(value)}
    gone |= {node for fold in folds for node in dropped_by(module, fold)}
    gone |= {node for statement in program.removed for node in module.walk(statement)}
    kept = [*fed, *(r.run.fetch for r in replays if r.run.kind == "iterate")]
    found = unused_statements(program, gone - {node for each in kept for node in module.walk(each)})
    taken = {piece for each in traces.functions for piece in each.pieces}
    found = [each for each in found if each not in taken]
    program.removed.update(found)
    return found


def _check_steps_stay(conversion: Conversion) -> None:
    """What a gradient is taken of cannot be moved to a run as well."""
    leaving = (r for r in conversion.replays if r.way is not Way.STAY)
    moved = {s for replay in leaving for step in replay.trace.steps for s in step.statements}
    for check in conversion.gradient_checks:
        if moved.intersection(check.function.steps):
            raise Refusal(Cause.GRADIENT_CHECKER, check.call)
    for statement in moved & conversion.traces.leaving:
        raise Refusal(Cause.IMMOVABLE, statement)


def _check_no_block_is_emptied(conversion: Conversion) -> None:
    program = conversion.program
    leaving = [r for r in conversion.replays if r.way is not Way.STAY]
    gone = program.removed | {s for r in leaving for step in r.trace.steps for s in step.statements}
    gone |= conversion.traces.leaving - {each.anchor for each in conversion.traces.functions}

    def is_gone(statement: ast.stmt) -> bool:
        if statement in program.unwrapped:
            return all(map(is_gone, program.unwrapped[statement]))
        return statement in gone

    for block in (
        getattr(node, name, None)
        for node in [program.function, *program.values.nodes]
        for name in ("body", "orelse", "finalbody")
        if node not in program.unwrapped
    ):
        if isinstance(block, list) and block and all(map(is_gone, block)):
            raise Refusal(Cause.EMPTIED_BLOCK, block[0])
