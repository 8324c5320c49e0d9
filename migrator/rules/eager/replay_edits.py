"""Takes steps from their places, and puts them where their runs need them."""

import ast
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Replay, Way, returns_name
from migrator.planning.eager.steps import Step
from migrator.rules.eager.functions import call_of, definition, function_names
from migrator.rules.eager.iterators import preludes
from migrator.rules.eager.writing import fed_tensor, step_lines, step_span, whole_lines
from migrator.syntax.edits import Edit, Part, replace
from migrator.syntax.source import Source, Span
from migrator.syntax.statements import comments_in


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
        statement = program.statement_of(replay.run.call)
        indent = source.indent_of(statement)
        start = step_span(program, Step([statement])).start
        lines = [part for step in replay.trace.steps for part in step_lines(program, step, indent)]
        yield Edit(Span(start - len(indent), start), [*lines, indent])
    elif replay.way is Way.INLINE:
        statement = replay.trace.steps[0].first
        assert isinstance(statement, ast.Assign)
        yield replace(source, replay.names[0], source.span(statement.value))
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
    span, indent = step_span(program, step), source.indent_of(step.first)
    is_parameter = any(p.call is getattr(step.first, "value", None) for p in replays[0].feed)
    is_copied = any(r.way is Way.MOVE or (r.way is Way.CALL and not is_parameter) for r in replays)
    comments = [] if is_copied else comments_in(source, span)
    parts: list[Part] = [f"{indent}{source.text[start:end]}\n" for start, end in comments]
    if prelude:
        parts += [indent, *prelude, "\n"]
    ending = {names[r]: r for r in reversed(replays) if r in names and r.trace.steps[-1] is step}
    lines = whole_lines(source, span)
    for name, replay in reversed(ending.items()):
        parts += ["\n" if parts or not _follows_gap(conversion, step) else ""]
        parts += definition(program, replay, name, indent)
    if ending and source.text[lines.end : source.next_line_start(lines.end)].strip():
        parts.append("\n")
    return Edit(lines, parts)


def _follows_gap(conversion: Conversion, step: Step) -> bool:
    """Whether a function written at `step` will open its block or follow a blank line."""
    program = conversion.program
    source = program.module.source
    block = program.module.flow.block_of(step.first)
    leaving = {
        statement: replay.way is Way.CALL and other is replay.trace.steps[-1]
        for replay in conversion.replays
        if replay.way is not Way.STAY
        for other in replay.trace.steps
        for statement in other.statements
    }
    for position in range(block.index(step.first), 0, -1):
        start = source.line_start(step_span(program, Step([block[position]])).start)
        if not source.text[source.line_start(start - 1) : start].strip():
            return True
        previous = block[position - 1]
        if previous not in leaving or leaving[previous]:
            return previous in leaving
    return program.module.parent(step.first) not in program.unwrapped
