"""A file's text together with its `ast`, and positions in both."""

import ast
import re
import sys
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate, count
from typing import NamedTuple

from migrator.source.tokens import scan
from migrator.source.words import Wanted, mentions

LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_OTHER_BREAKS = "\v\f\x1c\x1d\x1e"
_F_STRING = re.compile(r"""["'](?i:(?<=\bf.)|(?<=\bfr.)|(?<=\brf.))""")
_INDENT = re.compile(r"[ \t\f]*")
_PYTHON_2 = re.compile(
    r"""\b(print|exec)\s+[\w"'>]|\bexcept\s.*,\s*\w+\s*:|\braise\s+[\w.]+\s*,"""
    r"""|<>|`.+`|\b\d+L\b|\b0\d+\b|\bur["']|\blambda\s*\(|\bdef\s+\w+\s*\((.*,\s*)?\("""
)
MAX_DEPTH = 2000
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels; split the expression"


class Span(NamedTuple):
    """Character offsets into the original text; `end` is exclusive."""

    start: int
    end: int


class SourceError(Exception):
    """The text is not Python that can be migrated."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line}: {message}")
        self.line = line
        self.message = message


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Enough for code that is nested up to the limit."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 5 * MAX_DEPTH))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def split_lines(text: str) -> list[str]:
    """With their line ends. Unlike `str.splitlines`, only where Python ends a line."""
    if text.isascii() and not any(map(text.__contains__, _OTHER_BREAKS)):
        return text.splitlines(keepends=True)
    return _LINE.findall(text)


def count_line_ends(text: str) -> int:
    return len(LINE_END.findall(text)) if "\r" in text else text.count("\n")


def parse(text: str) -> tuple[ast.Module, str]:
    """The tree, and the text it is of: `text`, with syntax too new for this Python masked."""
    try:
        return _parse(text), text
    except SyntaxError as error:
        if "too many" in error.msg:
            raise SourceError(error.lineno or 1, f"{error.msg}; flatten the code") from None
        from migrator.source.newer_syntax import mask_newer_syntax

        masked = mask_newer_syntax(text)
        if masked is None:
            raise _explain(error, text) from None
        try:
            return _parse(masked), masked
        except SyntaxError:
            raise _explain(error, text) from None


def _parse(text: str) -> ast.Module:
    if "\0" in text:
        line = len(LINE_END.findall(text, 0, text.index("\0"))) + 1
        raise SourceError(line, "holds a NUL byte, so it is not Python source; save it as UTF-8")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(LINE_END.sub("\n", text) if "\r" in text else text)
    except (RecursionError, MemoryError):
        raise SourceError(1, TOO_DEEP) from None


def _explain(error: SyntaxError, text: str) -> SourceError:
    line = error.lineno or 1
    culprit = "".join(LINE_END.split(text)[line - 1 : line])
    if _PYTHON_2.search(culprit):
        advice = "this is Python 2, in a file that is taken for Python 3; mend the line"
    else:
        advice = "mend it and migrate again"
    return SourceError(line, f"cannot be parsed ({error.msg}): {advice}")


class Place(NamedTuple):
    owner: ast.AST
    block: list[ast.stmt]
    position: int


class Source:
    """Text exactly as it was saved, and its tree."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree, self._parsed = parse(text)
        self._starts = [0, *accumulate(map(len, split_lines(text)))]
        if text[-1:] not in "\r\n":
            self._starts.pop()
        self._ascii = self._parsed.isascii()
        self._relocated: dict[ast.AST, Span] = {}
        self._mentions: dict[Wanted, bool] = {}

    def mentions(self, wanted: Wanted) -> bool:
        """In its code, not in a comment or a docstring."""
        if wanted not in self._mentions:
            self._mentions[wanted] = mentions(self.text, wanted)
        return self._mentions[wanted]

    def offset(self, line: int, column: int) -> int:
        """The offset of an `ast` position, whose column counts UTF-8 bytes."""
        start = self._starts[line - 1]
        if not self._ascii:
            column = len(self._parsed[start : start + column].encode()[:column].decode())
        return start + column

    def span(self, node: ast.AST) -> Span:
        if self._relocated and node in self._relocated:
            return self._relocated[node]
        return Span(
            self.offset(node.lineno, node.col_offset),  # type: ignore[attr-defined]
            self.offset(node.end_lineno, node.end_col_offset),  # type: ignore[attr-defined]
        )

    def statement_span(self, statement: ast.stmt) -> Span:
        """Like `span`, with the decorators of a definition."""
        span = self.span(statement)
        decorators = getattr(statement, "decorator_list", None)
        if decorators:
            return Span(self.text.rindex("@", 0, self.span(decorators[0]).start), span.end)
        return span

    def code(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def line_start(self, offset: int) -> int:
        return self._starts[self.line_of(offset) - 1]

    def next_line_start(self, offset: int) -> int:
        line = self.line_of(offset)
        return self._starts[line] if line < len(self._starts) else len(self.text)

    def line_end(self, offset: int) -> int:
        """Where the line at `offset` ends, before its line break."""
        match = LINE_END.search(self.text, offset)
        return match.start() if match else len(self.text)

    def newline_at(self, offset: int) -> str:
        match = LINE_END.search(self.text, offset) or LINE_END.search(self.text)
        return match.group() if match else "\n"

    def indent_at(self, offset: int) -> str:
        match = _INDENT.match(self.text, self.line_start(offset))
        assert match
        return match.group().rpartition("\f")[2]

    def indent_of(self, statement: ast.stmt) -> str:
        return self.indent_at(self.statement_span(statement).start)

    @cached_property
    def indent_unit(self) -> str:
        """One level of indentation, as this file writes it."""
        for statement in self.tree.body:
            body = getattr(statement, "body", None)
            if body and (indent := self.indent_of(body[0])):
                return indent
        return "    "

    @cached_property
    def places(self) -> dict[ast.stmt, Place]:
        """Where each statement stands."""
        found: dict[ast.stmt, Place] = {}
        owners: list[ast.AST] = [self.tree]
        while owners:
            owner = owners.pop()
            owners += [*getattr(owner, "handlers", ()), *getattr(owner, "cases", ())]
            for name in ("body", "orelse", "finalbody"):
                block = getattr(owner, name, [])
                found |= {member: Place(owner, block, at) for at, member in enumerate(block)}
                owners += block
        return found

    @cached_property
    def unused_name(self) -> str:
        """An identifier that occurs nowhere in the text."""
        return next(name for n in count() if (name := f"_hole{n}_") not in self.text)

    def quote_around(self, offset: int) -> str:
        """The quotation mark of the f-string that holds `offset` in a field, if there is one."""
        at = bisect_right(self._strings_with_fields, (offset,)) - 1
        if at < 0 or offset >= (end := self._strings_with_fields[at][1]):
            return ""
        return self.text[end - 1]

    @cached_property
    def _strings_with_fields(self) -> list[tuple[int, int]]:
        tokens = scan(self.text) if _F_STRING.search(self.text) else ()
        return [(token.start, token.end) for token in tokens if token.fields]

    def relocate_fields(self, string: ast.JoinedStr) -> None:
        """Mends the positions that Python 3.11 gives to fields of a multi-line f-string."""
        if sys.version_info >= (3, 12):
            return
        cursor, end = self.span(string)
        pending = list(reversed(string.values))
        while pending:
            part = pending.pop()
            if isinstance(part, ast.FormattedValue):
                cursor = self._relocate(part.value, cursor, end)
                if isinstance(part.format_spec, ast.JoinedStr):
                    pending.extend(reversed(part.format_spec.values))

    def _relocate(self, value: ast.expr, start: int, end: int) -> int:
        wanted = ast.dump(value)
        for opening in re.compile(r"\{+").finditer(self.text, start, end):
            if len(opening.group()) % 2 == 0:
                continue
            for closing in re.compile("[}!:=]").finditer(self.text, opening.end(), end):
                code = f"({self.text[opening.end() : closing.start()]})"
                try:
                    _parse(code)
                except SyntaxError:
                    continue
                field = Source(code)
                found = field.tree.body[0].value  # type: ignore[attr-defined]
                if ast.dump(found) == wanted:
                    shift = opening.end() - 1
                    for old, new in zip(ast.walk(value), ast.walk(found), strict=True):
                        if hasattr(new, "lineno"):
                            span = field.span(new)
                            self._relocated[old] = Span(span.start + shift, span.end + shift)
                    return closing.start()
        return start
