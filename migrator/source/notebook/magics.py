"""Turns the IPython in a cell into plain Python, and the migrated Python back."""

import ast
import re
import warnings
from collections.abc import Iterator

from msgspec import Struct, field

from migrator.source.newer_syntax import mask_newer_syntax
from migrator.source.notebook.document import NotebookError
from migrator.source.tokens import CLOSERS, OPENERS, scan

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)[^\r\n]*(?:\r\n?|\n)?")
_PYTHON_BODY = frozenset({"time", "timeit", "capture", "prun", "debug", "memit"})
_LINE_MAGIC = re.compile(
    r"""(?P<indent>[ \t]*+)
    (?: (?P<target>[\w.,()\[\] \t]++=[ \t]*+)?(?=%[a-zA-Z_%]|![^=])
      | (?=[%!?]|[\w.*]++\?\??[ \t]*[\r\n])
      | (?P<automagic>(?=(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv)[ \t]+[\w~"'/.-]))
    )
    (?P<command>(?:\\(?:\r\n?|\n)|[^\r\n])*+)(?:\r\n?|\n)""",
    re.VERBOSE,
)
# Magics whose argument is a Python statement.
_TIMER = re.compile(
    r"%(?:%?timeit|time|[lm]?prun|memit|debug)"
    r"(?:[ \t]+-(?:[nrp][ \t]*\d+|[blsfuvDT][ \t]+\S+|[a-z]+))*[ \t]+"
)
_VERSION_1 = re.compile(r"%tensorflow_version[ \t]+['\"]?1\b")
_MASK = re.compile(r"_migrator_magic_(\d+)_")


class Magic(Struct, frozen=True):
    line: int
    text: str  # Whole lines; for a timer, only the part before its statement.
    indent: str
    target: str = ""  # Such as `files = `.
    is_timer: bool = False

    @property
    def chooses_version_1(self) -> bool:
        return bool(_VERSION_1.match(self.text.lstrip()))


class MaskedCell(Struct):
    """`lines` is Python. Each comes with the number of the cell's line that it stands for."""

    head: str = ""  # A cell magic, such as `%%time`.
    indent: str = ""  # IPython ignores an indentation that the whole cell shares.
    lines: list[tuple[int, str]] = field(default_factory=list)
    magics: list[Magic] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line for _, line in self.lines)


def split_lines(text: str) -> list[str]:
    """Splits where Python does, which `str.splitlines` does not, and keeps the line ends."""
    return _LINE.findall(text)


def is_python(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError:
        return mask_newer_syntax(text) is not None
    except (ValueError, RecursionError, MemoryError):
        return False
    return True


def mask(source: str) -> MaskedCell | None:
    """Masks a source that ends with a line end. None for a cell such as `%%bash`."""
    cell = MaskedCell()
    if header := _CELL_MAGIC.match(source):
        if header[1] not in _PYTHON_BODY:
            return None
        timer = _TIMER.match(header[0])
        if not (timer and header[0][timer.end() :].strip()):  # `%%timeit` takes a statement too.
            cell.head, source = header[0], source[header.end() :]
    code = [line for line in split_lines(source) if line.strip()]
    indent = code[0][: -len(code[0].lstrip(" \t"))] if code else ""
    if indent and all(line.startswith(indent) for line in code):
        cell.indent = indent
        source = "".join(x.removeprefix(indent) if x.strip() else x for x in split_lines(source))
    number = len(split_lines(cell.head)) + 1
    for text, magic in _logical_lines(source):
        lines = split_lines(text)
        if magic:
            cell.lines += [(number, line) for line in _mask_magic(cell, magic, number)]
        else:
            cell.lines += enumerate(lines, number)
        number += len(lines)
    return cell


def unmask(cell: MaskedCell, lines: list[str], *, drop_version: bool) -> tuple[str, list[int]]:
    """The cell for migrated `lines`, and the number of the line that each has become."""
    restored: list[str] = []
    numbers: list[int] = []
    offset = len(split_lines(cell.head)) + 1
    timer: Magic | None = None
    found = []
    for line in lines:
        numbers.append(offset + len(restored))
        if timer:
            restored.append(_timed(timer, line))
            timer = None
        elif (match := _MASK.search(line)) and int(match[1]) < len(cell.magics):
            found.append(magic := cell.magics[int(match[1])])
            if magic.is_timer:
                timer = magic
            elif not (drop_version and magic.chooses_version_1):
                restored += split_lines(magic.text)
            elif magic.indent:
                restored.append(f"{magic.indent}pass{magic.text[len(magic.text.rstrip()) :]}")
        else:
            restored.append(line)
    is_head_lost = any(line.startswith("%%timeit") for line in restored[1:])
    if timer or is_head_lost or found != cell.magics:
        raise NotebookError("a rewrite would move one of its magics; migrate it by hand")
    return cell.head + "".join(cell.indent + x if x.strip() else x for x in restored), numbers


def _logical_lines(source: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """A magic can start only where a statement can, not inside brackets or a string."""
    position = 0
    while position < len(source):
        magic = _LINE_MAGIC.match(source, position)
        if magic and magic["automagic"] is not None:
            statement = source[position : _statement_end(source, position)]
            magic = None if is_python(statement.lstrip()) else magic  # A variable can be `ls`.
        end = magic.end() if magic else _statement_end(source, position)
        yield source[position:end], magic
        position = end


def _statement_end(source: str, start: int) -> int:
    depth = 0
    for token in scan(source, start):
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
        if token.kind == "newline" and depth <= 0:
            return token.end
    return len(source)


def _mask_magic(cell: MaskedCell, match: re.Match[str], number: int) -> list[str]:
    indent, target, command = match["indent"], match["target"] or "", match["command"]
    name, end = (
        f"_migrator_magic_{len(cell.magics)}_",
        match.string[match.end("command") : match.end()],
    )
    if (timer := _TIMER.match(command)) and len(split_lines(command)) == 1:
        statement = target + command[timer.end() :]
        if statement.strip() and is_python(statement):
            cell.magics.append(Magic(number, indent + target + timer[0], indent, target, True))
            return [indent + name + end, indent + statement + end]
    cell.magics.append(Magic(number, match[0], indent, target))
    return [indent + target + name + end]


def _timed(timer: Magic, line: str) -> str:
    start = timer.indent + timer.target
    if not line.startswith(start) or not is_python(line.lstrip()):
        raise NotebookError(
            f"the statement after {timer.text.strip()} would no longer fit on its line; "
            "move it to a %%time cell and run again"
        )
    return timer.text + line[len(start) :]
