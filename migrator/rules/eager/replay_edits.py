"""Takes steps from their places, and puts them where their runs need them."""

import ast
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Replay, Way, returns_name
from migrator.planning.eager.steps import Step
from migrator.rules.eager.functions import call_of, definition, function_names
from migrator.rules.eager.iterators import preludes
from migrator.rules.eager.writing import fed_tensor, has_own_comments, moved_step
from migrator.source.blocks import Comments, Line, Statement, put_before, replace_statements
from migrator.source.edits import Edit, Part, Reindented, replace
from migrator.source.source import Source


def replay_edits(conversion: Conversion, source: Source, *, fed: bool) -> Iterator[Edit]:
    """The edits for the replays that have a feed, or for those that have none."""
    names = function_names(conversion)
    users: dict[Step, list[Replay]] = {}
    for replay in conversion.replays:
        if replay.way is not Way.STAY:
            for step in replay.trace.steps:
                users.setdefault(step, []).append(replay)
        if bool(replay.feed) == fed:
            yield from _at_run(conversion, source, replay, names)
    made_here = preludes(conversion)
    for step, replays in users.items():
        if any(replay.feed for replay in replays) == fed:
            yield _at_step(conversion, step, replays, names, made_here.get(step.first, []))


def _at_run(
    conversion: Conversion, source: Source, replay: Replay, names: dict[Replay, str]
) -> Iterator[Edit]:
    program = conversion.program
    if replay.way in (Way.STAY, Way.MOVE):
        for placeholder, value in replay.feed.items():
            yield replace(source, placeholder.call, *fed_tensor(program.module, placeholder, value))
    if replay.way is Way.MOVE:
        steps = [new for step in replay.trace.steps for new in moved_step(program, step)]
        yield put_before(source, program.statement_of(replay.run.call), steps)
    elif replay.way is Way.INLINE:
        statement = replay.trace.steps[0].first
        assert isinstance(statement, ast.Assign)
        old, new = map(source.indent_of, [statement, program.statement_of(replay.run.call)])
        yield replace(source, replay.names[0], Reindented([source.span(statement.value)], old, new))
    elif replay.way is Way.CALL and returns_name(program, replay):
        yield replace(source, replay.names[0], *call_of(program, replay, names[replay]))


def _at_step(
    conversion: Conversion,
    step: Step,
    replays: list[Replay],
    names: dict[Replay, str],
    prelude: list[Part],
) -> Edit:
    """What is left in a step's place: the functions that end with it, or nothing."""
    program = conversion.program
    source = program.module.source
    is_parameter = any(p.call is getattr(step.first, "value", None) for p in replays[0].feed)
    is_copied = any(r.way is Way.MOVE or (r.way is Way.CALL and not is_parameter) for r in replays)
    new: list[Statement] = [] if is_copied else [Comments()]
    if prelude:
        new.append(Line([Reindented(prelude, source.indent_of(step.first), "")]))
    ending = {names[r]: r for r in reversed(replays) if r in names and r.trace.steps[-1] is step}
    new += [definition(conversion, replay, name) for name, replay in reversed(ending.items())]
    moves_comments = is_copied and has_own_comments(program, step)
    return replace_statements(source, step.statements, new, moves_comments=moves_comments)
