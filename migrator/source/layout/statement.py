"""One logical line as tokens, with what each of its continuation lines is indented from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from migrator.source.layout.lines import TAB_WIDTH
from migrator.source.source import split_lines
from migrator.source.tokens import CLOSERS, OPENERS, scan


class Indent(NamedTuple):
    """So many columns from what follows a bracket if `aligned`, or else from the bracket's line."""

    bracket: int  # The index of its word.
    aligned: bool
    columns: int


@dataclass(slots=True)
class Word:
    text: str
    space: str  # Ahead of it, with any line ends.
    bracket: int | None  # The innermost that is open. A closing bracket is inside its own.
    depth: int
    indent: Indent | None = None  # If it starts a line that may move.
    added_break: str = ""
    is_comment: bool = field(init=False)
    starts_line: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_comment = self.text[0] == "#"
        self.starts_line = "\n" in self.space or "\r" in self.space or bool(self.added_break)


class Arrangement(NamedTuple):
    """For each word, its column, where its first line ends, and the indentation of its line."""

    columns: list[int]
    ends: list[int]
    margins: list[int]


class Statement:
    def __init__(self, text: str) -> None:
        self.words: list[Word] = []
        brackets: list[int] = []
        cursor = 0
        for token in scan(text):
            if token.kind != "newline":
                inside = brackets[-1] if brackets else None
                space, cursor = text[cursor : token.start], token.end
                if token.text in OPENERS:
                    brackets.append(len(self.words))
                self.words.append(Word(token.text, space, inside, len(brackets)))
                if token.text in CLOSERS:
                    del brackets[-1:]
        self._rest = text[cursor:]
        self._margin = self.words[0].space.rpartition("\f")[2] if self.words else ""
        self._placed: tuple[list[Word], Arrangement] | None = None
        columns, _, margins = self.place()
        for word, column in zip(self.words, columns, strict=True):
            if word.starts_line and word.bracket is not None and self._can_move(word):
                word.indent = Indent(word.bracket, False, column - margins[word.bracket])

    def _can_move(self, word: Word) -> bool:
        """Not a line that is indented otherwise than by the statement's margin and spaces."""
        indent = _last_line(word.space)
        return indent.startswith(self._margin) and not indent[len(self._margin) :].strip(" ")

    @property
    def may_align(self) -> bool:
        return any(word.indent and not self.is_hanging(word.indent.bracket) for word in self.words)

    def is_hanging(self, bracket: int) -> bool:
        """Whether a bracket is the last code of its line."""
        following = self.words[bracket + 1]
        return following.starts_line or following.is_comment

    def align_like(self, before: "Statement") -> None:
        """Ties a line to its bracket again if, `before` the edits, it was aligned with that."""
        offsets = {}
        columns = before.place().columns
        for word, column in zip(before.words, columns, strict=True):
            if word.indent and not before.is_hanging(word.indent.bracket):
                offset = column - columns[word.indent.bracket + 1]
                if offset >= -(word.text in CLOSERS):
                    offsets[column - columns[0], word.text in CLOSERS] = offset
        margin = len(self._margin.expandtabs(TAB_WIDTH))
        for word in self.words:
            if word.indent and not self.is_hanging(word.indent.bracket):
                key = (
                    len(_last_line(word.space).expandtabs(TAB_WIDTH)) - margin,
                    word.text in CLOSERS,
                )
                if key in offsets:
                    word.indent = Indent(word.indent.bracket, True, offsets[key])
                    self._placed = None

    def place(self) -> Arrangement:
        if self._placed is None or self._placed[0] is not self.words:
            self._placed = self.words, self._place()
        return self._placed[1]

    def _place(self) -> Arrangement:
        columns: list[int] = []
        ends: list[int] = []
        margins: list[int] = []
        column = margin = 0
        for word in self.words:
            if word.indent:
                bracket, aligned, offset = word.indent
                column = margin = offset + (columns[bracket + 1] if aligned else margins[bracket])
            elif word.starts_line or not columns:
                column = margin = len(_last_line(word.space).expandtabs(TAB_WIDTH))
            else:
                column += len(word.space)
            columns.append(column)
            margins.append(margin)
            column += len(word.text)
            if "\n" in word.text or "\r" in word.text:
                ends.append(columns[-1] + len(split_lines(word.text)[0].rstrip()))
                column = len(_last_line(word.text))
            else:
                ends.append(column)
        return Arrangement(columns, ends, margins)

    def by_first_lines(self) -> list[str]:
        """The text, parted into the lines that it came in."""
        pieces = []
        width = len(self._margin.expandtabs(TAB_WIDTH))
        for word, column in zip(self.words, self.place().columns, strict=True):
            space = word.space
            if word.indent:
                space = "\0" if word.added_break else space.removesuffix(_last_line(space))
                rest = " " * (column - width)
                hangs_by_tabs = (
                    word.added_break and not word.indent.aligned and "\t" in self._margin
                )
                space += self._margin + (
                    rest.replace(" " * TAB_WIDTH, "\t") if hangs_by_tabs else rest
                )
            pieces += [space, word.text]
        breaks = [word.added_break for word in self.words if word.added_break]
        lines = split_lines("".join(pieces) + self._rest)
        return [line.replace("\0", breaks[0]) for line in lines] if breaks else lines


def _last_line(text: str) -> str:
    return text[max(text.rfind("\n"), text.rfind("\r"), text.rfind("\f")) + 1 :]
