"""Lays out the statements that edits changed: aligned as they were, and within the file's width."""

from collections.abc import Sequence

from migrator.syntax.edits import Edit
from migrator.syntax.layout.lines import TAB_WIDTH, Lines
from migrator.syntax.layout.statement import Statement
from migrator.syntax.layout.wrapping import Style, wrap
from migrator.syntax.render import Landing, Rendering
from migrator.syntax.source import LINE_END, Source, split_lines

__all__ = ["lay_out"]


def lay_out(source: Source, edits: Sequence[Edit], rendering: Rendering) -> Rendering:
    """Changes only white space inside brackets, or brackets a whole value: the code is the same."""
    old, new = Lines(source.text), Lines(rendering.text)
    width = old.width(source.indent_unit)
    # For each new line that an edit reached, the old lines on which edits that start in it began.
    origins: dict[int, set[int]] = {}
    for index, first, last in rendering.landings:
        origins.setdefault(first - 1, set()).add(source.line_of(edits[index].span.start) - 1)
        origins |= {line: set() for line in range(first, last) if line not in origins}
    too_long = {
        line.strip() for line in old.lines if len(line.rstrip().expandtabs(TAB_WIDTH)) > width
    }

    added = [0] * (len(new.lines) + 1)
    done = 0
    for line in sorted(origins):
        if not done <= line < len(new.lines):
            continue
        lines = new.statement_at(line)
        done = lines.stop
        text = "".join(new.lines[lines.start : lines.stop])
        if (len(lines) == 1 and len(text.expandtabs(TAB_WIDTH)) <= width) or "migrator:" in text:
            continue
        came_from = {origin for number in lines for origin in origins.get(number, ())}
        statement = Statement(text)
        for before in {old.statement_at(n) for n in came_from if n < len(old.lines)}:
            if len(before) > 1 and len(lines) > 1:
                statement.align_like(Statement("".join(old.lines[before.start : before.stop])))
        was_long = [*(old.lines[n] for n in came_from if n < len(old.lines)), *text.splitlines()]
        if too_long.isdisjoint(map(str.strip, was_long)):
            ending = LINE_END.search(text) or LINE_END.search(source.text)
            style = Style(width, ending[0] if ending else "\n", source.indent_unit)
            statement = wrap(statement, style)
        for number, piece in zip(lines, statement.by_first_lines(), strict=True):
            new.lines[number] = piece
            added[number + 1] = max(len(split_lines(piece)) - 1, 0)

    for number in range(1, len(added)):
        added[number] += added[number - 1]
    landings = [
        Landing(index, first + added[first - 1], last + added[min(last, len(added) - 1)])
        for index, first, last in rendering.landings
    ]
    return Rendering("".join(new.lines), landings)
