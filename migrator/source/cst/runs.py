"""Groups block edits into runs: the stretches of whole lines that LibCST is handed."""

import ast
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence

from msgspec import Struct, field

from migrator.source.blocks import Addition, BlockEdit, Body, Comments, Wrap
from migrator.source.source import Source, Span
from migrator.source.statements import comments_in


class Member(Struct):
    """Statements that are edited as one."""

    statements: Sequence[ast.stmt]
    lines: Span
    start: int  # Of the blank lines and comments above.
    edits: dict[int, BlockEdit] = field(default_factory=dict)
    opens_with_a_gap: bool = False  # It is unwrapped, and what is left starts with a blank line.


class Stretch(Struct):
    """Members that follow each other in one block."""

    members: list[Member]
    has_room: bool = False  # It will open its block, or follow a blank line from outside it.

    @property
    def span(self) -> Span:
        return Span(self.members[0].start, self.members[-1].lines.end)


def lines_of(source: Source, statements: Sequence[ast.stmt]) -> Span:
    start = source.statement_span(statements[0]).start
    return Span(source.line_start(start), source.next_line_start(source.span(statements[-1]).end))


def gap_start(source: Source, start: int, in_strings: Container[int]) -> int:
    """Where the blank lines and comments above the line at `start` begin."""
    while start:
        above = source.line_start(start - 1)
        if above in in_strings or source.text[above:start].lstrip()[:1] not in ("", "#"):
            break
        start = above
    return start


def _is_gap_uncovered(source: Source, first: ast.stmt, members: Mapping[ast.stmt, Member]) -> bool:
    """Whether the statements from `first` on that go without a trace reach a blank line."""
    _, block, position = source.places[first]
    while position < len(block) and (member := members.get(block[position])):
        above = source.text[source.line_start(member.lines.start - 1) : member.lines.start]
        is_replaced = any(new != Comments() for e in member.edits.values() for new in e.new)
        if is_replaced or "#" in above or comments_in(source, member.lines):
            break
        position += len(member.statements)
        below = source.text[member.lines.end : source.next_line_start(member.lines.end)]
        if position < len(block) and not below.strip():
            return True
    return False


def _has_room(
    source: Source, member: Member, unwrapped: set[ast.stmt], members: Mapping[ast.stmt, Member]
) -> bool:
    owner, _, position = source.places[member.statements[0]]
    if position or not isinstance(owner, ast.stmt) or owner not in unwrapped:
        return not position
    outer = members[owner]
    above = source.text[source.line_start(outer.lines.start - 1) : outer.lines.start]
    is_apart = not above.strip() and not outer.opens_with_a_gap
    return is_apart or (bool(above.strip()) and _has_room(source, outer, unwrapped, members))


def find_runs(
    source: Source, edits: Mapping[int, BlockEdit], others: list[Span], in_strings: Container[int]
) -> Iterator[Stretch]:
    """The wraps first. LibCST writes a run's gaps anew, so none holds an edge of the `others`."""
    members: dict[ast.stmt, Member] = {}
    edges = [edge for span in others for edge in span]
    for index, edit in edits.items():
        lines = lines_of(source, edit.statements)
        member = Member(edit.statements, lines, lines.start)
        if isinstance(edit, Wrap):
            edges += lines
            yield Stretch([Member(edit.statements, lines, lines.start, {index: edit})])
        else:
            known = members.setdefault(edit.statements[0], member)
            if not isinstance(edit, Addition) and all(
                isinstance(other, Addition) for other in known.edits.values()
            ):
                known.statements, known.lines = edit.statements, lines
            known.edits[index] = edit
    edges.sort()
    unwrapped = {edit.statements[0] for edit in edits.values() if Body() in edit.new}
    by_last: dict[ast.stmt | None, Stretch] = {}
    runs = []
    for member in sorted(members.values(), key=lambda member: member.lines):
        _, block, position = source.places[member.statements[0]]
        member.start = gap_start(source, member.lines.start, in_strings)
        if (first := member.statements[0]) in unwrapped and isinstance(first, ast.With):
            member.opens_with_a_gap = _is_gap_uncovered(source, first.body[0], members)
        run = by_last.get(block[position - 1] if position else None)
        passed = bisect_right(edges, member.lines.start)
        if passed and (edge := edges[passed - 1]) >= member.start:
            is_line_start = source.line_start(edge) == edge
            member.start, run = edge if is_line_start else source.next_line_start(edge), None
        if run is None:
            runs.append(run := Stretch([], _has_room(source, member, unwrapped, members)))
        run.members.append(member)
        by_last[member.statements[-1]] = run
    yield from runs
