"""Everything that turning one test into eager code takes, or the reason why it cannot be done."""

import ast
import re
from itertools import groupby

from msgspec import Struct

from migrator.analysis.effects.kinds import BUILDS
from migrator.analysis.effects.summaries import summarize
from migrator.analysis.effects.summary import Effects, Site
from migrator.analysis.tensors.draws import asserted_draws
from migrator.analysis.tensors.expectations import expected_error
from migrator.analysis.tensors.values import Run, Values
from migrator.planning.causes import Cause, Refusal, RefusalKind
from migrator.planning.eager.control import check_control_flow
from migrator.planning.eager.errors import end_of_sequence, guards_of, mark_suspects
from migrator.planning.eager.folds import Fold, dropped_by, plan_folds
from migrator.planning.eager.gradient_checks import GradientCheck, read_gradient_checks
from migrator.planning.eager.liveness import builds_directly, is_harmless, maybe_unrun
from migrator.planning.eager.motion import check_repeatable, inputs_hold
from migrator.planning.eager.replays import Replay, Way, plan_replays
from migrator.planning.eager.resources import (
    Resource,
    Resources,
    check_initialization,
    read_resources,
)
from migrator.planning.eager.scaffolding import Scaffolding, read_scaffolding
from migrator.planning.eager.steps import MAX_RUNS, Origin, Program, mark_draws
from migrator.planning.eager.tapes import Tape, read_tapes
from migrator.planning.effect_causes import obstacle_at, obstacle_in, obstacle_of
from migrator.planning.hazards import hazards
from migrator.tables.effects import Effect

_EAGER_AS_WELL = (
    Effect.TENSORS | Effect.DATASET | Effect.EVALUATE | Effect.CHECK | Effect.CONTROL
    | Effect.SHAPE | Effect.RANDOM | Effect.TAPE | Effect.EAGER_ONLY
    | Effect.VALIDATES
)  # fmt: skip
_NOT_DENSE = re.compile(r"(?i)sparse|ragged|assert_|Assert\(|gradients|string_split")


class Conversion(Struct):
    program: Program
    folds: list[Fold]
    scaffolding: Scaffolding
    resources: Resources
    tapes: list[Tape]
    gradient_checks: list[GradientCheck]
    replays: list[Replay]
    restarted: dict[Run, Resource]  # The runs that become `iterator = iter(dataset)`.
    unrun: list[ast.stmt]  # They build stateful ops that nothing runs.
    ends: list[ast.expr] | None  # See `end_of_sequence`.
    effects: Effects  # What its own code still does afterwards.

    @property
    def suits_graphs(self) -> bool:
        """Whether the converted code also works in a graph, through `self.evaluate`."""
        values = self.program.values
        has_state = (
            self.resources.all
            or self.resources.metrics
            or self.resources.initializer_runs
            or self.unrun
        )
        return not (has_state or self.tapes or self.gradient_checks or self.folds) and all(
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
    _check_callees(program, beyond or {})
    scaffolding = read_scaffolding(program)
    resources = read_resources(program)
    mark_draws(program)
    restarted = _place_initializers(program, resources)
    tapes = read_tapes(program)
    checks = read_gradient_checks(program, scaffolding)
    effects = _check_own_code(program)
    check_control_flow(program)

    runs = [run for run in values.runs if run not in resources.initializer_runs]
    runs = sorted(
        [*runs, *restarted], key=lambda run: (run.call.end_lineno, run.call.end_col_offset)
    )
    mark_suspects(program, runs)
    check_initialization(program, resources, [run for run in runs if run not in restarted])
    _check_one_session(program, scaffolding, resources, runs)
    _check_fetches(program, runs, is_helper=beyond is None)
    _check_hidden_runs(program)
    replays = plan_replays(program, scaffolding, resources, runs)
    unrun = [*scaffolding.graph_statements, *_find_unrun(program, replays)]
    for statement in maybe_unrun(program, runs):
        if builds_directly(program, statement):
            program.doubt(Cause.UNRUN_OP, statement)
    ends = None if _is_shadowed(program, "next") else end_of_sequence(program, runs)
    if resources.iterators and _is_shadowed(program, "iter"):
        raise Refusal(Cause.SHADOWED_BUILTIN, resources.iterators[0].call, "iter")
    conversion = Conversion(
        program,
        folds,
        scaffolding,
        resources,
        tapes,
        checks,
        replays,
        restarted,
        unrun,
        ends,
        effects,
    )
    _check_steps_stay(conversion)
    _check_no_block_is_emptied(conversion)
    if (
        beyond is not None and not program.doubts
    ):  # Following tensors through the callees is the costliest check.
        program.doubts += filter(
            None, [obstacle_in(values.tensor_uses, ~_EAGER_AS_WELL, values.module.path)]
        )
    return conversion


def _folded(values: Values, folds: list[Fold]) -> Program:
    dropped = {node for fold in folds for node in dropped_by(values.module, fold)}
    program = Program(values.without(dropped) if folds else values)
    program.understood |= dropped
    for fold in folds:
        program.doubt(Cause.ASKS_FOR_MODE, fold.statement)
        program.unwrapped[fold.statement] = fold.kept
    return program


def _is_shadowed(program: Program, builtin: str) -> bool:
    return program.module.index.scopes[program.function].owner(builtin) is not None


def _check_callees(program: Program, beyond: Effects) -> None:
    path = program.module.path
    _check_effects(program, beyond, _EAGER_AS_WELL)
    if Effect.RANDOM in beyond and Effect.EVALUATE in beyond:
        program.doubts.append(obstacle_at(Cause.HIDDEN_RUN, beyond[Effect.EVALUATE], path))
    if Effect.RANDOM in beyond and Effect.DATASET in beyond | program.values.own.effects:
        program.doubts.append(obstacle_at(Cause.DATASET_SHUFFLE, beyond[Effect.RANDOM], path))


def _check_effects(program: Program, effects: Effects, fine: Effect) -> None:
    for effect in sorted(effects, reverse=True):
        if effect & ~fine:
            obstacle = obstacle_of(effect, effects[effect], program.module.path)
            # Only a run can show which paths through a library are taken.
            if obstacle.cause.kind is RefusalKind.UNWRITABLE and not obstacle.path:
                raise Refusal.of(obstacle)
            program.doubts.append(obstacle)


def _check_own_code(program: Program) -> Effects:
    values, module = program.values, program.module
    hidden = {part for node in program.understood for part in _chain(node)}
    nodes = [node for node in module.walk(program.function) if node not in hidden]
    own: Effects = {}
    # A summary keeps one site for each effect, and any one of them may be the unwritable one.
    for _, line in groupby(nodes, lambda node: getattr(node, "lineno", None)):
        effects = summarize(module, line, program.function).effects
        _check_effects(program, effects, _EAGER_AS_WELL | Effect.RAISES)
        own = effects | own
    if values.runs:
        own.setdefault(Effect.EVALUATE, Site.of(module, values.runs[0].call))
    for node, cause in hazards(values):
        program.doubt(cause, node)
    for draw, _ in asserted_draws(values):
        program.doubt(Cause.ASSERTED_DRAWS, draw)
    for array in values.calls:
        if len(values.runs) > 1 and values.tensorflow_name(array) == "TensorArray":
            program.doubt(Cause.TENSOR_ARRAY, array)
    for node in values.nodes:
        match node:
            case ast.Expr(ast.Call() as call) if node not in program.removed:
                builds = values.tensorflow_name(call) and values.effect(call.func) & BUILDS
                if builds and call not in program.origins:
                    program.doubt(Cause.UNRUN_OP, node)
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
            program.doubt(Cause.DATASET_SHUFFLE, draw)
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
            check_repeatable(program, iterator.dataset)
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


def _check_one_session(
    program: Program, scaffolding: Scaffolding, resources: Resources, runs: list[Run]
) -> None:
    """State lives in a session, and eager execution has only one place for it."""
    is_seeded = any(word.arg == "seed" for call in program.values.calls for word in call.keywords)
    fresh = [b for b in scaffolding.sessions if b.method in (None, "session") or b.call.args
             or any(word.arg == "graph" for word in b.call.keywords)]  # fmt: skip
    blocks = sum(map(len, scaffolding.items.values())) + len(scaffolding.placements)
    graphs = blocks - len(scaffolding.sessions)
    if not (resources.all or is_seeded) or not (fresh or graphs > 1):
        return
    block = scaffolding.sessions[0].statement if scaffolding.sessions else program.function
    inside = all(block in program.module.ancestors(run.call) for run in runs)
    if len(scaffolding.sessions) > 1 or graphs > 1 or not inside or program.context(block):
        program.doubt(Cause.SEVERAL_SESSIONS, block)


def _check_fetches(program: Program, runs: list[Run], *, is_helper: bool) -> None:
    values, module = program.values, program.module
    for run in runs:
        if run.kind == "iterate":
            continue
        fetch = module.value_of(run.fetch)
        parts = getattr(fetch, "elts", None) or getattr(fetch, "values", None) or [fetch]
        if not all(map(values.is_graph, parts)) and not (is_helper and run.kind != "op"):
            program.doubt(Cause.UNSEEN_FETCH, run.call)
        needs_numpy = run.kind != "assertion" and not values.evaluator(run.call)
        if needs_numpy and _NOT_DENSE.search(module.source.code(program.function)):
            raise Refusal(Cause.NO_NUMPY, run.call)


def _check_hidden_runs(program: Program) -> None:
    """Runs in helpers and nested functions are not replayed, so they must not need to be."""
    values, module = program.values, program.module
    has_guards = any(isinstance(n, ast.Try) or expected_error(values, n) for n in values.nodes)
    for run in values.runs if has_guards else []:
        if module.function_of(run.call) is not program.function:
            program.doubt(Cause.HIDDEN_RUN, run.call)
    for call in values.calls:
        is_base = values.own_method(call) in ("getNext", "assertDatasetsEqual")
        if is_base or values.callee_effects(call.func).keys() & {Effect.EVALUATE, Effect.SESSION}:
            trace = program.trace(call)
            is_guarded = guards_of(program, call) and any(
                not is_harmless(program, statement) for statement in trace.statements
            )
            if trace.origins or is_guarded:
                program.doubt(Cause.HIDDEN_RUN, call)


def _find_unrun(program: Program, replays: list[Replay]) -> list[ast.stmt]:
    """Eagerly an op runs as it is built, so one with an effect that no run needs must go."""
    module = program.module
    needed = {node for replay in replays for node in replay.trace.origins}
    unrun = []
    for node, kind in program.origins.items():
        if kind in (Origin.ASSIGN, Origin.NEXT, Origin.FEED) and node not in needed:
            statement, name = program.statement_of(node), program.target_of(node)
            uses = program.uses.get(name, []) if name else []
            is_unused = program.spent.issuperset(uses) if name else module.parent(node) is statement
            has_runs = any(run.call in module.walk(statement) for run in program.values.runs)
            if not is_unused or has_runs or not (name or isinstance(statement, ast.Expr)):
                raise Refusal(Cause.IMMOVABLE, node)
            unrun.append(statement)
    program.removed.update(unrun)
    return unrun


def _check_steps_stay(conversion: Conversion) -> None:
    """What a gradient is taken of cannot be moved to a run as well."""
    leaving = (r for r in conversion.replays if r.way is not Way.STAY)
    moved = {s for replay in leaving for step in replay.trace.steps for s in step.statements}
    for check in conversion.gradient_checks:
        if moved.intersection(check.function.steps):
            raise Refusal(Cause.GRADIENT_CHECKER, check.call)
    for tape in conversion.tapes:
        if tape.is_apart and moved & {*tape.recorded, conversion.program.statement_of(tape.call)}:
            raise Refusal(Cause.GRADIENT, tape.call)


def _check_no_block_is_emptied(conversion: Conversion) -> None:
    program = conversion.program
    leaving = [r for r in conversion.replays if r.way is not Way.STAY]
    gone = program.removed | {s for r in leaving for step in r.trace.steps for s in step.statements}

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
