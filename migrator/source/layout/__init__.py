"""Lays out the statements that edits changed: aligned as they were, and within the file's width."""

from collections.abc import Sequence
from itertools import accumulate

from migrator.source.edits import Edit
from migrator.source.layout.lines import Lines, length
from migrator.source.layout.statement import Statement
from migrator.source.layout.wrapping import Style, wrap
from migrator.source.render import Landing, Rendering
from migrator.source.source import LINE_END, Source, split_lines

__all__ = ["lay_out"]


def lay_out(source: Source, edits: Sequence[Edit], rendering: Rendering) -> Rendering:
    """Changes only white space inside brackets, or brackets a whole value: the code is the same."""
    old, new = Lines(source.text), Lines(rendering.text)
    width = old.width(source.indent_unit)
    too_long = {line.strip() for line in old.longer_than(width)}
    origins = _origins(source, edits, rendering)
    pieces = list(new.lines)
    done = 0
    for line in sorted(origins):
        if not done <= line < len(pieces):
            continue
        if length(new.lines[line]) <= width and not new.may_hold_a_column(line):
            continue
        lines = new.statement_at(line)
        done, text = lines.stop, new.text_of(lines)
        if "migrator:" in text:  # A skip marker must stay on its line.
            continue
        statement = Statement(text)
        came_from = {n for at in lines for n in origins.get(at, ()) if n < len(old.lines)}
        for before in {old.statement_at(n) for n in came_from} if statement.may_align else ():
            statement.align_like(Statement(old.text_of(before)))
        related = [*(old.lines[n] for n in came_from), *split_lines(text)]
        if too_long.isdisjoint(map(str.strip, related)):
            ending = LINE_END.search(text) or LINE_END.search(source.text)
            statement = wrap(
                statement, Style(width, ending[0] if ending else "\n", source.indent_unit)
            )
        pieces[lines.start : lines.stop] = statement.by_first_lines()
    return Rendering("".join(pieces), _moved(rendering.landings, new.lines, pieces))


def _origins(source: Source, edits: Sequence[Edit], rendering: Rendering) -> dict[int, set[int]]:
    """For each new line that an edit reached, the old lines of the edits that start on it."""
    origins: dict[int, set[int]] = {}
    for index, first, last in rendering.landings:
        origins.setdefault(first - 1, set()).add(source.line_of(edits[index].span.start) - 1)
        origins |= {line: set() for line in range(first, last) if line not in origins}
    return origins


def _moved(landings: list[Landing], lines: list[str], pieces: list[str]) -> list[Landing]:
    """The landings, now that each line has become a piece of one line or more."""
    counts = (1 if a is b else len(split_lines(b)) for a, b in zip(lines, pieces, strict=True))
    ends = [0, *accumulate([*counts, 1])]
    return [Landing(index, ends[first - 1] + 1, ends[last]) for index, first, last in landings]
