"""Names that stand for code which LibCST need not see."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrator.source.edits import Part, Reindented, Template, Verbatim
from migrator.source.source import Source, Span, split_lines


class _Hole(NamedTuple):
    parts: Template
    indent: str | None  # Where it came from. None leaves its lines as they are.
    whole_lines: bool


class Holes:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._holes: list[_Hole] = []
        self._name = re.compile(rf"{source.unused_name}(\d+)_")

    def add(self, parts: Template, indent: str | None = None, *, whole_lines: bool = False) -> str:
        """A name for `parts`. Given their `indent`, they follow that of the line they land on."""
        self._holes.append(_Hole(parts, indent, whole_lines))
        return f"{self._source.unused_name}{len(self._holes) - 1}_"

    def excerpt(self, span: Span, operands: Iterable[Span]) -> str:
        """The text of `span`, with a hole for each operand."""
        text, (cursor, end) = self._source.text, span
        pieces = []
        for operand in sorted(operands):
            pieces += [text[cursor : operand.start], self.add([operand])]
            cursor = operand.end
        return "".join(pieces) + text[cursor:end]

    def fill(self, code: str) -> Iterator[Part]:
        """The template for code that has holes."""
        for line in split_lines(code):
            pieces = self._name.split(line)
            indent = line[: len(line) - len(line.lstrip(" \t"))]
            if len(pieces) > 1 and (hole := self._holes[int(pieces[1])]).whole_lines:
                yield Reindented(hole.parts, hole.indent or "", indent, whole_lines=True)
                continue
            yield Verbatim(pieces[0])
            for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
                parts, old, _ = self._holes[int(number)]
                yield from parts if old is None else [Reindented(parts, old, indent)]
                yield Verbatim(text)
