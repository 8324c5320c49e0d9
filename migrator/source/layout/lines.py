"""A text as lines: which of them make one statement, and how wide its author lets them be."""

from bisect import bisect_right
from functools import cached_property

from migrator.source.source import split_lines
from migrator.source.tokens import outline

TAB_WIDTH = 4
_ROUND = bytes.maketrans(b"[{]}", b"(())")
_CUSTOMARY_WIDTHS = (79, 80, 88, 100, 120)
# A file keeps to a width if at most this share of its lines is wider.
_EXCEPTIONS = 0.02
# With no line this long, a file has not shown its width.
_TELLING_LENGTH = 72


def length(line: str) -> int:
    return len(line.rstrip().expandtabs(TAB_WIDTH))


def _is_exempt(line: str) -> bool:
    """Style guides exempt what cannot be broken."""
    return "#" in line or "://" in line or line.lstrip().startswith(("from ", "import "))


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text
        self.lines = split_lines(text)

    def text_of(self, lines: range) -> str:
        return "".join(self.lines[lines.start : lines.stop])

    def may_hold_a_column(self, line: int) -> bool:
        """A quick test for whether the next line could be aligned with something in this one."""
        this, following = self.lines[line], "".join(self.lines[line + 1 : line + 2])
        is_deeper = len(following) - len(following.lstrip()) > len(this) - len(this.lstrip())
        is_open = sum(map(this.count, "([{")) > sum(map(this.count, ")]}"))
        return is_open or (is_deeper and not this.rstrip().endswith(":"))

    def statement_at(self, line: int) -> range:
        """The lines of the logical line that holds `line`, counted from 0."""
        after = bisect_right(self._starts, line)
        stop = self._starts[after] if after < len(self._starts) else len(self.lines)
        return range(self._starts[after - 1], stop)

    @cached_property
    def _starts(self) -> list[int]:
        starts, depth = [0], 0
        code = outline(self._text.replace("\r\n", "\n").replace("\r", "\n")).encode(
            errors="replace"
        )
        for number, line in enumerate(code.translate(_ROUND).split(b"\n"), start=1):
            depth += line.count(b"(") - line.count(b")")
            if not depth and line[-1:] != b"\\":
                starts.append(number)
        return starts

    def longer_than(self, width: int) -> list[str]:
        has_tabs = "\t" in self._text
        return [x for x in self.lines if (has_tabs or len(x) > width) and length(x) > width]

    def width(self, indent_unit: str) -> int:
        """The narrowest customary width that the file keeps to."""
        long = self.longer_than(_TELLING_LENGTH - 1)
        lengths = sorted(length(line) for line in long if not _is_exempt(line))
        if not lengths:
            return 80 if indent_unit == "  " else 100  # Two spaces are Google's style.
        exceptions = int(len(self.lines) * _EXCEPTIONS)
        usual = lengths[-1 - exceptions] if exceptions < len(lengths) else 0
        width = next((width for width in _CUSTOMARY_WIDTHS if usual <= width), usual)
        if width == 79 and (80 in lengths or indent_unit == "  "):
            return 80
        return width
