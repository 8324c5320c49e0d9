"""Everything that turning one test into eager code takes, or the reason why it cannot be done."""

import ast
import re
from dataclasses import dataclass

from migrator.analysis.effects.call_graph import Effects, first_cause
from migrator.analysis.effects.kinds import BUILDS, Effect
from migrator.analysis.effects.summaries import summarize
from migrator.analysis.tensors.draws import asserted_draws
from migrator.analysis.tensors.hazards import expected_error, hazards
from migrator.analysis.tensors.values import Run, Values
from migrator.planning.eager.errors import end_of_sequence, guards_of, mark_suspects
from migrator.planning.eager.liveness import builds_directly, is_harmless, maybe_unrun
from migrator.planning.eager.motion import inputs_hold, is_repeatable
from migrator.planning.eager.replays import Replay, Way, plan_replays
from migrator.planning.eager.resources import (
    Resource,
    Resources,
    check_initialization,
    read_resources,
)
from migrator.planning.eager.scaffolding import Scaffolding, read_scaffolding
from migrator.planning.eager.steps import MAX_RUNS, HeldBack, Origin, Program, mark_draws
from migrator.planning.eager.tapes import Tape, read_tapes

_EAGER_AS_WELL = (
    Effect.TENSORS | Effect.DATASET | Effect.EVALUATE | Effect.CHECK | Effect.CONTROL
    | Effect.SHAPE | Effect.COMPARES | Effect.RANDOM | Effect.TAPE | Effect.EAGER_ONLY
    | Effect.VALIDATES
)  # fmt: skip
_NOT_DENSE = re.compile(r"(?i)sparse|ragged|assert_|Assert\(|gradients|string_split")


@dataclass
class Conversion:
    program: Program
    scaffolding: Scaffolding
    resources: Resources
    tapes: list[Tape]
    replays: list[Replay]
    restarted: dict[Run, Resource]  # The runs that become `iterator = iter(dataset)`.
    unrun: list[ast.stmt]  # They build stateful ops that nothing runs.
    ends: list[ast.expr] | None  # See `end_of_sequence`.


def plan_conversion(values: Values, beyond: Effects) -> Conversion:
    """Raises `HeldBack` unless the whole test can be converted."""
    _check_callees(values, beyond)
    if len(values.runs) > MAX_RUNS:
        raise HeldBack(values.test.node, f"has more than {MAX_RUNS} runs")
    program = Program(values)
    scaffolding = read_scaffolding(program)
    resources = read_resources(program)
    mark_draws(program)
    restarted = _place_initializers(program, resources)
    tapes = read_tapes(program)
    _check_own_code(program)

    runs = [run for run in values.runs if run not in resources.initializer_runs]
    runs = sorted(
        [*runs, *restarted], key=lambda run: (run.call.end_lineno, run.call.end_col_offset)
    )
    mark_suspects(program, runs)
    check_initialization(program, resources, [run for run in runs if run not in restarted])
    _check_one_session(program, scaffolding, resources, runs)
    _check_fetches(program, runs)
    _check_hidden_runs(program)
    replays = plan_replays(program, scaffolding, runs)
    unrun = _find_unrun(program, replays)
    for statement in maybe_unrun(program, runs):
        if builds_directly(program, statement):
            raise HeldBack(statement, "builds an op that may never be run, and could fail")
    ends = end_of_sequence(program, runs)
    conversion = Conversion(program, scaffolding, resources, tapes, replays, restarted, unrun, ends)
    _check_no_block_is_emptied(conversion)
    return conversion


def _check_callees(values: Values, beyond: Effects) -> None:
    cause = first_cause(beyond, ~_EAGER_AS_WELL)
    if cause is None and Effect.RANDOM in beyond and Effect.EVALUATE in beyond:
        cause = beyond[Effect.EVALUATE]
    if cause:
        raise HeldBack(values.test.node, f"reaches {cause.describe(values.module.path)}")


def _check_own_code(program: Program) -> None:
    values, module = program.values, program.module
    hidden = {part for node in program.understood for part in _chain(node)}
    nodes = [node for node in module.walk(program.function) if node not in hidden]
    own = summarize(module, nodes, program.function).effects
    if cause := first_cause(own, ~(_EAGER_AS_WELL | Effect.RAISES)):
        raise HeldBack(ast.Pass(lineno=cause.line), f"uses `{cause.what}`")
    for node, message in hazards(values):
        raise HeldBack(node, message)
    for draw, _ in asserted_draws(values):
        raise HeldBack(draw, "has its draws asserted, and an eager op draws others")
    for array in values.calls:
        if len(values.runs) > 1 and values.tensorflow_name(array) == "TensorArray":
            raise HeldBack(array, "has a `TensorArray`, which each run fills anew")
    for node in values.nodes:
        call = node.value if isinstance(node, ast.Expr) else None
        is_dropped = isinstance(call, ast.Call) and values.tensorflow_name(call)
        if is_dropped and call not in program.origins and values.effect(call.func) & BUILDS:  # type: ignore[union-attr]
            raise HeldBack(node, "builds an op that is never run")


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
        trace = program.trace(iterator.dataset)
        if set(trace.origins.values()) - ({Origin.FEED} if iterator.initializers else set()):
            raise HeldBack(iterator.call, "iterates over a dataset that depends on state")
        runs = iterator.initializers
        if any(guards_of(program, run.call) for run in runs):
            raise HeldBack(iterator.call, "has an initializer from which an error is expected")
        moved = [run for run in runs if program.context(run.call) != program.context(iterator.call)]
        if trace.origins or moved or len(runs) > 1:
            own: set[ast.AST] = {name for step in trace.steps for name in program.bound_by(step)}
            holds = all(inputs_hold(program, iterator.dataset, r.call, own=own) for r in runs)
            if not holds or not is_repeatable(program, iterator.dataset):
                raise HeldBack(iterator.call, "is initialized after its dataset has changed")
            program.removed.add(program.statement_of(iterator.call))
            restarted |= {Run(r.call, "iterate", iterator.dataset, r.feed): iterator for r in runs}
    kept = {run.call for run in restarted}
    for run in resources.initializer_runs:
        if run.call not in kept:
            if run.feed:
                raise HeldBack(run.call, "feeds an initializer")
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
    graphs = sum(map(len, scaffolding.items.values())) - len(scaffolding.sessions)
    if not (resources.all or is_seeded) or not (fresh or graphs > 1):
        return
    block = scaffolding.sessions[0].statement if scaffolding.sessions else program.function
    inside = all(block in program.module.ancestors(run.call) for run in runs)
    if len(scaffolding.sessions) > 1 or graphs > 1 or not inside or program.context(block):
        raise HeldBack(block, "keeps state in more than one session")


def _check_fetches(program: Program, runs: list[Run]) -> None:
    values, module = program.values, program.module
    for run in runs:
        if run.kind == "iterate":
            continue
        fetch = module.value_of(run.fetch)
        parts = getattr(fetch, "elts", None) or getattr(fetch, "values", None) or [fetch]
        if not all(map(values.is_graph, parts)):
            raise HeldBack(run.call, "fetches something that is not built in sight")
        needs_numpy = run.kind != "assertion" and not values.sessions.evaluator(run.call)
        if needs_numpy and _NOT_DENSE.search(module.source.code(program.function)):
            raise HeldBack(run.call, "may fetch something that has no `.numpy()`")


def _check_hidden_runs(program: Program) -> None:
    """Runs in helpers and nested functions are not replayed, so they must not need to be."""
    values, module = program.values, program.module
    has_guards = any(isinstance(n, ast.Try) or expected_error(values, n) for n in values.nodes)
    for run in values.runs if has_guards else []:
        if module.function_of(run.call) is not program.function:
            raise HeldBack(
                run.call, "runs in a nested function, from which an error may be expected"
            )
    for call in values.calls:
        is_base = values.own_method(call) in ("getNext", "assertDatasetsEqual")
        if is_base or Effect.EVALUATE in values.callee_effects(call.func):
            trace = program.trace(call)
            is_guarded = guards_of(program, call) and any(
                not is_harmless(program, statement) for statement in trace.statements
            )
            if trace.origins or is_guarded:
                raise HeldBack(
                    call, "hands a value that depends on the run to a helper that runs it"
                )


def _find_unrun(program: Program, replays: list[Replay]) -> list[ast.stmt]:
    """Eagerly an op runs as it is built, so one with an effect that no run needs must go."""
    module = program.module
    needed = {node for replay in replays for node in replay.trace.origins}
    unrun = []
    for node, kind in program.origins.items():
        if kind in (Origin.ASSIGN, Origin.NEXT, Origin.FEED) and node not in needed:
            statement, name = program.statement_of(node), program.target_of(node)
            is_unused = not program.uses.get(name) if name else module.parent(node) is statement
            has_runs = any(run.call in module.walk(statement) for run in program.values.runs)
            if not is_unused or has_runs or not (name or isinstance(statement, ast.Expr)):
                raise HeldBack(node, "builds an op that is used but never run")
            unrun.append(statement)
    program.removed.update(unrun)
    return unrun


def _check_no_block_is_emptied(conversion: Conversion) -> None:
    program = conversion.program
    leaving = [r for r in conversion.replays if r.way is not Way.STAY]
    gone = program.removed | {s for r in leaving for step in r.trace.steps for s in step.statements}

    def is_gone(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.With) and statement in program.unwrapped:
            return all(map(is_gone, statement.body))
        return statement in gone

    for block in (
        getattr(node, name, None)
        for node in [program.function, *program.values.nodes]
        for name in ("body", "orelse", "finalbody")
        if node not in program.unwrapped
    ):
        if isinstance(block, list) and block and all(map(is_gone, block)):
            raise HeldBack(block[0], "is in a block that would be left empty")
