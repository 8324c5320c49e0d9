"""Formats whose requirements are edited where they stand in the text."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from migrator.project.dependencies.formats.pip import added_requirement, renewed_requirement
from migrator.project.dependencies.model import (
    Declared,
    DependencyPlan,
    Document,
    NewRequirement,
    Renewal,
)

LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]+")
_COMMENT = re.compile(r"(?:^|\s)#")


class Slot(Struct, frozen=True):
    """Where one more requirement can go, and what surrounds it there."""

    offset: int
    before: str
    after: str = ""
    quote: str = ""
    # What makes a list where there is none yet: each text goes in once, at its offset.
    openings: tuple[tuple[int, str], ...] = ()
    closing: str = ""


class Spelled(Struct, frozen=True):
    """Where a requirement stands, with its quotes."""

    start: int
    end: int
    code: str
    slot: Slot | None  # Beside it.
    quote: str = ""


class TextDocument(Document):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.newline = newline_of(text)
        self.spots: dict[Declared, Spelled] = {}
        self.slot: Slot | None = None  # At the end of what is always installed.
        self._starts = [0, *(end.end() for end in LINE_END.finditer(text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def end_of_line(self, offset: int) -> int:
        found = LINE_END.search(self.text, offset)
        return found.start() if found else len(self.text)

    def note(self, declared: Declared, spot: Spelled) -> None:
        self.declared.append(declared)
        self.spots[declared] = spot

    def renewed(self, declared: Declared, renewal: Renewal) -> str:
        return renewed_requirement(self.spots[declared].code, renewal)

    def slot_for(self, addition: NewRequirement) -> Slot | None:
        return self.spots[addition.beside].slot if addition.beside else self.slot

    def edited(self, plan: DependencyPlan) -> str:
        edits = list(self._insertions(plan))
        for declared, renewal in plan.renewed.items():
            spot = self.spots[declared]
            text = _quoted(self.renewed(declared, renewal), spot.quote)
            edits.append((spot.start, spot.end, text))
        removals = [(*self._whole_lines(self.spots[each]), "") for each in plan.removed]
        pieces, cursor = [], 0
        # One string of a setup.py may serve several lists.
        for start, end, text in sorted(dict.fromkeys(edits + removals), key=lambda edit: edit[:2]):
            if start >= cursor:
                pieces += [self.text[cursor:start], text]
                cursor = end
        text = "".join(pieces) + self.text[cursor:]
        lost_first_line = any(start == 0 for start, _, _ in removals)
        return text.removeprefix(self.newline) if lost_first_line else text

    def _insertions(self, plan: DependencyPlan) -> Iterator[tuple[int, int, str]]:
        slots: dict[Slot, list[str]] = {}
        for addition in plan.added:
            slot, code = self.slot_for(addition), str(addition)
            assert slot
            if beside := addition.beside:
                code = added_requirement(
                    addition, self.spots[beside].code, plan.renewed.get(beside)
                )
            slots.setdefault(slot, []).append(slot.before + _quoted(code, slot.quote) + slot.after)
        for slot, texts in sorted(slots.items(), key=lambda item: bool(item[0].openings)):
            yield from ((offset, offset, text) for offset, text in slot.openings)
            yield slot.offset, slot.offset, "".join(dict.fromkeys(texts)) + slot.closing

    def _whole_lines(self, spot: Spelled) -> tuple[int, int]:
        """With the line end before them, since additions go at the end of a line."""
        line = self.line_of(spot.start)
        start = self.end_of_line(self._starts[line - 2]) if line > 1 else 0
        return start, self.end_of_line(spot.end)


def lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each line that holds something starts and ends, and its text up to any comment."""
    for line in _LINE.finditer(text):
        if code := without_comment(line[0]):
            yield line.start(), line.end(), code


def without_comment(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0].rstrip()


def newline_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _quoted(code: str, quote: str) -> str:
    """A marker means the same with either kind of quote."""
    return quote + code.replace(quote, "'" if quote == '"' else '"') + quote if quote else code
