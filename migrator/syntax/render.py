"""Applies edits to a source, and tells where each one landed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from migrator.syntax.edits import Edit, Helper, Reindented, Symbol, Template
from migrator.syntax.source import LINE_END, Source, Span

# Source never holds NUL, so marks made of it can travel inside the text until the end.
_IN_STRING = "\0s\0"
_MARK = re.compile("\0([<>]\\d+|s)\0")
_BARE_NEWLINE = re.compile(r"(?<!\r)\n")


@dataclass(frozen=True)
class Rendering:
    """The new text, and the first and last new line of each edit that took effect, by index."""

    text: str
    lines: dict[int, tuple[int, int]]


def render(
    source: Source,
    edits: Sequence[Edit],
    spell: Callable[[Symbol | Helper, int], str],
    multiline_strings: Sequence[Span],
) -> Rendering:
    """Of two edits with the same span, the earlier wins. Spans may nest but not cross."""
    renderer = _Renderer(source, edits, spell, multiline_strings)
    return _strip_marks(renderer.copy(Span(0, len(source.text)), whole=True))


class _Renderer:
    def __init__(
        self,
        source: Source,
        edits: Sequence[Edit],
        spell: Callable[[Symbol | Helper, int], str],
        multiline_strings: Sequence[Span],
    ) -> None:
        def position(index: int) -> tuple[int, bool, int]:
            start, end = edits[index].span
            return start, end > start, -end

        self.source = source
        self.edits = edits
        self.spell = spell
        self.order = sorted(range(len(edits)), key=position)
        self.starts = [edits[index].span.start for index in self.order]
        self.active: set[int] = set()
        self.string_breaks = sorted(
            match.end()
            for span in multiline_strings
            for match in LINE_END.finditer(source.text, *span)
        )

    def copy(self, span: Span, whole: bool = False) -> str:
        pieces = []
        cursor = span.start
        first, last = bisect_left(self.starts, span.start), bisect_right(self.starts, span.end)
        for index in self.order[first:last]:
            start, end = self.edits[index].span
            if start < cursor < end:
                line = self.source.line_of(start)
                raise ValueError(f"two rewrites overlap at line {line}")
            at_edge = start == end and start in span and not whole
            if start < cursor or end > span.end or at_edge or index in self.active:
                continue
            self.active.add(index)
            text = self.expand(self.edits[index].parts, start)
            self.active.remove(index)
            pieces += [self.original(cursor, start), f"\0<{index}\0{text}\0>{index}\0"]
            cursor = end
        pieces.append(self.original(cursor, span.end))
        return "".join(pieces)

    def original(self, start: int, end: int) -> str:
        breaks = self.string_breaks
        cuts = [start, *breaks[bisect_right(breaks, start) : bisect_right(breaks, end)], end]
        return _IN_STRING.join([self.source.text[a:b] for a, b in zip(cuts, cuts[1:])])  # noqa: B905, RUF007

    def expand(self, parts: Template, offset: int) -> str:
        pieces = []
        for part in parts:
            if isinstance(part, Span):
                pieces.append(self.copy(part))
            elif isinstance(part, Reindented):
                text = "\n" * part.whole_lines + self.expand(part.parts, offset)
                pieces.append(_reindent(text, part.old, part.new)[part.whole_lines :])
            elif not isinstance(part, str):
                pieces.append(self.spell(part, offset))
            elif "\n" in part:
                pieces.append(_BARE_NEWLINE.sub(self.source.newline_at(offset), part))
            else:
                pieces.append(part)
        return "".join(pieces)


def _reindent(text: str, old: str, new: str) -> str:
    marks = "(?:\0[<>]\\d+\0)*+"
    line_start = f"((?:\r\n|\r(?!\n)|\n){marks}\f*+){re.escape(old)}(?![\r\n]|{_IN_STRING}|\\Z)"
    return re.sub(line_start, lambda match: match.group(1) + new, text)


def _strip_marks(marked: str) -> Rendering:
    pieces = _MARK.split(marked)
    lines: dict[int, tuple[int, int]] = {}
    line = 1
    at_line_start = True
    for text, mark in zip(pieces[::2], pieces[1::2], strict=False):
        if text:
            line += len(LINE_END.findall(text))
            at_line_start = text[-1] in "\r\n"
        if mark[0] == "<":
            lines.setdefault(int(mark[1:]), (line, line))
        elif mark[0] == ">":
            first = lines[int(mark[1:])][0]
            lines[int(mark[1:])] = (first, max(first, line - at_line_start))
    return Rendering("".join(pieces[::2]), lines)
