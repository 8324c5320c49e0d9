"""Decides where each step must execute, so that every run computes what it did in the graph.

A graph computes a value anew for each run that needs it, once per run, and never otherwise. Steps
whose value can differ between runs therefore stay where they are only if that comes to the same.
"""

import ast
from enum import Enum, auto

from msgspec import Struct, field

from migrator.analysis.flow.values import Run
from migrator.analysis.names.bindings import LOOPS, start_of
from migrator.analysis.names.scopes import COMPREHENSIONS
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.motion import (
    can_leave,
    check_environment_holds,
    inputs_hold,
    is_repeatable,
)
from migrator.planning.eager.scaffolding import Placeholder, Scaffolding
from migrator.planning.eager.steps import Dependencies, Origin, Program, Step
from migrator.source.statements import owns_lines

_REPEATS = (*LOOPS, *COMPREHENSIONS, ast.Lambda, ast.FunctionDef)
_SIMPLE = (ast.Expr, ast.Assign, ast.Assert, ast.AugAssign)
_MOST_COPIES = 3


class Way(Enum):
    STAY = auto()  # The steps are right where they are.
    INLINE = auto()  # The one step's value is written into the run.
    MOVE = auto()  # The steps go right before the run.
    CALL = auto()  # The steps become a local function that the run calls.


class Replay(Struct, eq=False):
    run: Run
    trace: Dependencies
    feed: dict[Placeholder, ast.expr]
    way: Way = Way.STAY
    names: list[ast.Name] = field(default_factory=list)  # What the fetch takes from the steps.


def plan_replays(
    program: Program, scaffolding: Scaffolding, runs: list[Run], traced: set[Run]
) -> list[Replay]:
    """A run that is `traced` has its function already, so only its evaluation is left."""
    check_environment_holds(program, runs)
    replays = [
        Replay(run, Dependencies(), {}) if run in traced else _read(program, scaffolding, run)
        for run in runs
    ]
    order = {replay: number for number, replay in enumerate(replays)}
    for group in _groups(replays):
        if len(group) == 1:
            earlier = replays[order[group[0]] - 1] if order[group[0]] else None
            if _can_stay(program, group[0], earlier):
                continue
        try:
            _check_can_leave(program, group)
            for replay in group:
                replay.way = _way(program, replay, alone=len(group) == 1)
            _check_copies(program, group)
        except Refusal:
            if not all(map(_may_stay_on_trial, group)):
                raise
            program.doubt(Cause.RUN_ORDER, group[0].run.call)
            for replay in group:
                replay.way = Way.STAY
    return replays


def _may_stay_on_trial(replay: Replay) -> bool:
    """Ops that cannot be moved may still give the same where they are; a feed or error cannot."""
    kinds = set(replay.trace.origins.values())
    return replay.run.kind != "iterate" and kinds <= {Origin.DRAW, Origin.READ, Origin.ASSIGN}


def _read(program: Program, scaffolding: Scaffolding, run: Run) -> Replay:
    trace = program.trace(run.fetch)
    given = scaffolding.feeds.get(run.call, {})
    feed = {each: value for each, value in given.items() if each.call in trace.origins}
    if len(feed) < len(trace.of_kind(Origin.FEED)):
        raise Refusal(Cause.FEED, run.call)
    if trace.origins and program.module.function_of(run.call) is not program.function:
        if feed or trace.of_kind(Origin.NEXT):
            raise Refusal(Cause.IMMOVABLE, run.call)
        return Replay(run, Dependencies(), {})
    replay = Replay(run, trace, dict(sorted(feed.items(), key=lambda i: start_of(i[0].call))))
    bound = {name for step in trace.steps for name in program.bound_by(step)}
    replay.names = [
        node
        for node in program.module.walk(run.fetch)
        if isinstance(node, ast.Name) and bound.intersection(program.module.flow.reaching(node))
    ]
    return replay


def _groups(replays: list[Replay]) -> list[list[Replay]]:
    """The replays that have steps, parted so that no two groups share one."""
    group_of: dict[Step, list[Replay]] = {}
    for replay in replays:
        met = {id(group_of[s]): group_of[s] for s in replay.trace.steps if s in group_of}
        group, *others = sorted(met.values(), key=len, reverse=True) or [[]]
        joining = [replay, *(member for other in others for member in other)]
        group += joining
        for member in joining:
            group_of |= dict.fromkeys(member.trace.steps, group)
    return list({id(group): group for group in group_of.values()}.values())


def _can_stay(program: Program, replay: Replay, earlier: Replay | None) -> bool:
    call, trace = replay.run.call, replay.trace
    if trace.of_kind(Origin.ERROR) or (replay.run.kind == "iterate" and not replay.feed):
        return False
    if replay.run.kind == "op" and trace.of_kind(Origin.ASSIGN) and trace.steps:
        return False  # Nothing would be left of the run but a name.
    here = program.context(call)
    for step in trace.steps:
        there = program.context(step.first)
        if any(isinstance(block[0], (*_REPEATS, ast.Try, ast.With)) and block not in there
               for block in here):  # fmt: skip
            return False
        if trace.of_kind(Origin.ASSIGN, Origin.READ, Origin.NEXT):
            run_between = earlier and start_of(earlier.run.call) > start_of(step.first)
            if there != here or run_between:
                return False
    return all(
        is_repeatable(program, value)
        and program.context(placeholder.call) == program.context(value)
        and inputs_hold(program, value, placeholder.call, own=set())
        for placeholder, value in replay.feed.items()
    )


def _check_can_leave(program: Program, group: list[Replay]) -> None:
    module = program.module
    steps = list(dict.fromkeys(step for replay in group for step in replay.trace.steps))
    code = [*(s for step in steps for s in step.statements), *(r.run.fetch for r in group)]
    allowed = {node for part in code for node in module.walk(part)} | program.spent
    for step in steps:
        for binding in program.bound_by(step):
            for use in program.uses.get(binding, []):
                if use not in allowed or program.binding_of(use) is None:
                    raise Refusal(Cause.IMMOVABLE, use)
    for replay in group:
        call = replay.run.call
        own: set[ast.AST] = {b for step in replay.trace.steps for b in program.bound_by(step)}
        for step in replay.trace.steps:
            if not can_leave(program, step, own, call):
                raise Refusal(Cause.IMMOVABLE, step.first)
        for value in replay.feed.values():
            is_in_run = call in module.ancestors(value)
            if not is_in_run and not inputs_hold(program, value, call, own=set()):
                raise Refusal(Cause.IMMOVABLE, value)


def _way(program: Program, replay: Replay, *, alone: bool) -> Way:
    module, run, steps = program.module, replay.run, replay.trace.steps
    value = getattr(steps[0].first, "value", None)
    if len(steps) == len(replay.names) == 1 and value and program.target_of(value):
        kind = program.origins.get(value)
        once_per_run = program.context(replay.names[0]) == program.context(run.call)
        is_short = value.lineno == value.end_lineno or run.kind == "op"
        is_short &= alone and kind is Origin.ASSIGN
        if once_per_run and (kind is Origin.NEXT or is_short):
            return Way.INLINE
    statement = program.statement_of(run.call)
    calls = [n for n in module.walk(statement) if isinstance(n, ast.Call)]
    if (
        alone
        and isinstance(statement, _SIMPLE)
        and owns_lines(module.source, statement)
        and program.context(run.call) == program.context(statement)
        and sum(bool(program.values.run_of(call)) for call in calls) <= 1
        and _has_names_to_itself(program, steps)
    ):
        return Way.MOVE
    if not returns_name(program, replay):
        scope = module.index.scopes[program.function]
        fetched = set(module.walk(run.fetch))
        for node in fetched:
            owner = module.scope_of(node).owner(node.id) if isinstance(node, ast.Name) else None
            if owner not in (scope, module.index.top, None) and owner.node not in fetched:
                raise Refusal(Cause.IMMOVABLE, run.call)
    return Way.CALL


def _has_names_to_itself(program: Program, steps: list[Step]) -> bool:
    """Whether binding these names later hides no other value of theirs."""
    bound = {name for step in steps for name in program.bound_by(step)}
    bindings = program.module.index.scopes[program.function].bindings
    return all(bound.issuperset(bindings[name.id]) for name in bound)


def returns_name(program: Program, replay: Replay) -> bool:
    """Whether the function can return one name of the fetch, rather than the whole fetch."""
    if len(replay.names) != 1 or replay.run.kind == "iterate":
        return False
    name = replay.names[0]
    is_fed = any(placeholder.name is program.binding_of(name) for placeholder in replay.feed)
    return not is_fed and program.context(name) == program.context(replay.run.call)


def _check_copies(program: Program, group: list[Replay]) -> None:
    """A step that many different functions would repeat reads better in a graph."""
    copies: dict[Step, set[str]] = {}
    for replay in group:
        for step in replay.trace.steps if replay.way is Way.CALL else []:
            if program.origins.get(getattr(step.first, "value", step.first)) is not Origin.FEED:
                copies.setdefault(step, set()).add(function_key(program, replay))
    for step, keys in copies.items():
        if len(keys) > _MOST_COPIES:
            raise Refusal(Cause.IMMOVABLE, step.first)


def function_key(program: Program, replay: Replay) -> str:
    """Equal for replays that can call the same function."""
    result = replay.names[0] if returns_name(program, replay) else replay.run.fetch
    lines = [step.first.lineno for step in replay.trace.steps]
    return f"{ast.dump(result)} {lines}"
