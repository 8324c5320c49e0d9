"""Applies edits to a source, and tells where each one landed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from migrator.source.blocks import BlockEdit
from migrator.source.edits import (
    Displaced,
    Displacement,
    Edit,
    Helper,
    Reindented,
    Symbol,
    Template,
    Verbatim,
)
from migrator.source.reshapes import Reshape
from migrator.source.source import LINE_END, Source, Span, count_line_ends

# Source never holds NUL, so marks made of it can travel inside the text until the end.
_IN_STRING = "\0s\0"
_MARK = re.compile("\0([<>]\\d+|s)\0")
_BARE_NEWLINE = re.compile(r"(?<!\r)\n")


class Landing(NamedTuple):
    """The first and last new line of one appearance of an edit."""

    edit: int  # Its index.
    first: int
    last: int


class Rendering(Struct, frozen=True):
    text: str
    landings: list[Landing]

    @property
    def lines(self) -> dict[int, tuple[int, int]]:
        """The first and last new line of each edit that took effect, by index."""
        lines: dict[int, tuple[int, int]] = {}
        for index, first, last in self.landings:
            lines[index] = lines.get(index, (first,))[0], last
        return lines


class _Plain(NamedTuple):
    """A span and its template, which stand for the edits with these indexes."""

    edit: Edit
    indexes: Sequence[int]


def render(
    source: Source,
    edits: Sequence[Edit],
    spell: Callable[[Symbol | Helper, int], str],
    multiline_strings: Sequence[Span],
) -> Rendering:
    """Of two edits with the same span, the earlier wins. Spans may nest but not cross."""
    string_breaks = sorted(
        match.end() for span in multiline_strings for match in LINE_END.finditer(source.text, *span)
    )
    plain = list(_through_libcst(source, edits, set(string_breaks)))
    renderer = _Renderer(source, edits, plain, spell, string_breaks)
    rendering = _strip_marks(renderer.copy(Span(0, len(source.text)), whole=True))
    if source.text[-1:] not in "\r\n" and any(isinstance(edit, BlockEdit) for edit in edits):
        return Rendering(rendering.text.rstrip("\r\n"), rendering.landings)
    return rendering


def _through_libcst(
    source: Source, edits: Sequence[Edit], in_strings: set[int]
) -> Iterator[_Plain]:
    """The one pass in which LibCST carries out reshapes and block edits."""
    of_blocks = {index: edit for index, edit in enumerate(edits) if isinstance(edit, BlockEdit)}
    if of_blocks:
        from migrator.source.cst.blocks import Restater
        from migrator.source.cst.runs import find_runs

        others = [edit.span for edit in edits if not isinstance(edit, BlockEdit)]
        for run in find_runs(source, of_blocks, others, in_strings):
            indexes = [index for member in run.members for index in member.edits]
            yield _Plain(Restater(source, run, in_strings).edit(), indexes)
    for index, edit in enumerate(edits):
        if isinstance(edit, Reshape):
            from migrator.source.cst.expressions import carry_out

            yield _Plain(carry_out(source, edit), [index])
        elif index not in of_blocks:
            yield _Plain(edit, [index])


class _Renderer:
    def __init__(
        self,
        source: Source,
        edits: Sequence[Edit],
        plain: Sequence[_Plain],
        spell: Callable[[Symbol | Helper, int], str],
        string_breaks: Sequence[int],
    ) -> None:
        def position(item: _Plain) -> tuple[int, bool, int]:
            start, end = item.edit.span
            return start, end > start, -end

        self.source = source
        self.edits = edits
        self.spell = spell
        self.plain = sorted(plain, key=position)
        self.starts = [item.edit.span.start for item in self.plain]
        self.active: set[int] = set()
        self.string_breaks = string_breaks

    def copy(self, span: Span, whole: bool = False, displaced: bool = False) -> str:
        pieces = []
        cursor = span.start
        first, last = bisect_left(self.starts, span.start), bisect_right(self.starts, span.end)
        for index in range(first, last):
            edit, indexes = self.plain[index]
            start, end = edit.span
            if displaced and isinstance(edit, Displacement):
                continue
            if start < cursor < end:
                line = self.source.line_of(start)
                raise ValueError(f"two rewrites overlap at line {line}")
            at_edge = start == end and start in span and not whole
            if start < cursor or end > span.end or at_edge or index in self.active:
                continue
            self.active.add(index)
            text = self.expand(edit.parts, self.edits[indexes[0]].span.start)
            self.active.remove(index)
            pieces.append(self.original(cursor, start))
            pieces += [*(f"\0<{i}\0" for i in indexes), text, *(f"\0>{i}\0" for i in indexes)]
            cursor = end
        pieces.append(self.original(cursor, span.end))
        return "".join(pieces)

    def original(self, start: int, end: int) -> str:
        breaks = self.string_breaks
        inside = breaks[bisect_right(breaks, start) : bisect_right(breaks, end)]
        if not inside:
            return self.source.text[start:end]
        return _IN_STRING.join([self.source.text[a:b] for a, b in pairwise([start, *inside, end])])

    def expand(self, parts: Template, offset: int) -> str:
        pieces = []
        for part in parts:
            if isinstance(part, Span):
                pieces.append(self.copy(part))
            elif isinstance(part, Displaced):
                pieces.append(self.copy(part.span, displaced=True))
            elif isinstance(part, Verbatim):
                pieces.append(part.text)
            elif isinstance(part, Reindented):
                text = "\n" * part.whole_lines + self.expand(part.parts, offset)
                pieces.append(_reindent(text, part.old, part.new)[part.whole_lines :])
            elif not isinstance(part, str):
                pieces.append(self.spell(part, offset))
            elif "\n" in part:
                pieces.append(_BARE_NEWLINE.sub(self.source.newline_at(offset), part))
            else:
                pieces.append(self.requoted(part, offset))
        return "".join(pieces)

    def requoted(self, code: str, offset: int) -> str:
        """Before Python 3.12, a field of an f-string cannot hold that string's quotation mark."""
        if ('"' in code) == ("'" in code):
            return code
        outer = self.source.quote_around(offset)
        return code.replace(outer, "'" if outer == '"' else '"') if outer else code


def _reindent(text: str, old: str, new: str) -> str:
    if old == new:
        return text
    marks = "(?:\0[<>]\\d+\0)*+"
    line_start = f"((?:\r\n|\r(?!\n)|\n){marks}\f*+){re.escape(old)}(?![\r\n]|{_IN_STRING}|\\Z)"
    return re.sub(line_start, lambda match: match.group(1) + new, text)


def _strip_marks(marked: str) -> Rendering:
    pieces = _MARK.split(marked)
    landings = []
    opened: dict[int, int] = {}
    line = 1
    at_line_start = True
    for text, mark in zip(pieces[::2], pieces[1::2], strict=False):
        if text:
            line += count_line_ends(text)
            at_line_start = text[-1] in "\r\n"
        if mark[0] == "<":
            opened[int(mark[1:])] = line
        elif mark[0] == ">":
            first = opened[int(mark[1:])]
            landings.append(Landing(int(mark[1:]), first, max(first, line - at_line_start)))
    return Rendering("".join(pieces[::2]), landings)
