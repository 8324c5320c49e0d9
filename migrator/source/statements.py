"""Edits that add, remove and wrap whole statements."""

import ast
import re
from collections.abc import Iterable, Iterator

from migrator.source.blocks import (
    Comments,
    Compound,
    Line,
    Original,
    put_after,
    put_before,
    replace_statements,
    surround,
)
from migrator.source.edits import Edit, Reindented, Template, insert
from migrator.source.source import Source, Span

_SEMICOLON = re.compile(r"[ \t]*;[ \t]*")
_STRING_OR_COMMENT = re.compile(
    r"""("{3}|'{3})(?:\\.|.)*?\1|(["'])(?:\\.|.)*?\2|(#[^\r\n]*)""", re.DOTALL
)


def comments_in(source: Source, span: Span) -> list[Span]:
    """The comments in a span that starts outside any string."""
    matches = _STRING_OR_COMMENT.finditer(source.text, *span)
    return [Span(*match.span()) for match in matches if match.group(3)]


def starts_line(source: Source, statement: ast.stmt) -> bool:
    start = source.statement_span(statement).start
    return not source.text[source.line_start(start) : start].strip()


def owns_lines(source: Source, statement: ast.stmt) -> bool:
    """Whether no other statement shares a line with this one."""
    end = source.span(statement).end
    rest = source.text[end : source.line_end(end)].strip()
    return starts_line(source, statement) and rest[:1] in ("", "#")


def is_docstring(statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def remove_statement(source: Source, statement: ast.stmt, *, leave_pass: bool = False) -> Edit:
    """Removes a statement and keeps its comments. The last of a block must `leave_pass`."""
    span = source.statement_span(statement)
    if leave_pass:
        return Edit(span, ["pass"])
    if not owns_lines(source, statement):
        semicolon = _SEMICOLON.match(source.text, span.end)
        more_follows = semicolon and source.text[semicolon.end() :][:1] not in "#\r\n"
        if semicolon and more_follows:
            return Edit(Span(span.start, semicolon.end()), [])
        return Edit(span, ["pass"])
    return replace_statements(source, [statement], [Comments()])


def remove_definitions(
    source: Source, statements: Iterable[ast.stmt], *, from_above: bool = False
) -> Iterator[Edit]:
    """With the comments that touch them. The wider gap around each stays, or the one below."""
    text, runs = source.text, list[Span]()
    for start, end in sorted(map(source.statement_span, statements)):
        start = source.line_start(start)
        while start and text[source.line_start(start - 1) : start].lstrip().startswith("#"):
            start = source.line_start(start - 1)
        if runs and not text[runs[-1].end : start].strip():
            start = runs.pop().start
        runs.append(Span(start, source.next_line_start(end)))
    for start, end in runs:
        before, after = text[:start].rstrip(), len(text) - len(text[end:].lstrip())
        above = source.next_line_start(len(before)) if before else 0
        if from_above or after == len(text):
            yield Edit(Span(above, end if from_above else after), [])
            continue
        below = text[end : source.line_start(after)].splitlines(keepends=True)
        is_first = not before or (above == start and before.endswith(":"))
        count = len(below) if is_first else len(text[above:start].splitlines())
        yield Edit(Span(start, end + sum(map(len, below[:count]))), [])


def remove_decorator(source: Source, decorator: ast.expr) -> Edit:
    """Keeps its comments."""
    start, end = source.span(decorator)
    lines = Span(source.line_start(start), source.next_line_start(end))
    indent = source.indent_at(start)
    return Edit(lines, [f"{indent}{source.text[a:b]}\n" for a, b in comments_in(source, lines)])


def insert_before(source: Source, statement: ast.stmt, parts: Template) -> Edit:
    """Adds a statement ahead of `statement`; a compound one needs `starts_line`."""
    start = source.statement_span(statement).start
    if not starts_line(source, statement):
        return insert(start, *parts, "; ")
    if _may_be_unwrapped(source, statement) and owns_lines(source, statement):
        return put_before(source, statement, [Line(parts)])
    indent = source.indent_at(start)
    return insert(start - len(indent), indent, Reindented(parts, "", indent), "\n")


def insert_after(source: Source, statement: ast.stmt, parts: Template) -> Edit:
    """Adds a statement behind `statement`; a compound one needs `owns_lines`."""
    end = source.span(statement).end
    if not owns_lines(source, statement):
        return insert(end, "; ", *parts)
    if _may_be_unwrapped(source, statement):
        return put_after(source, statement, [Line(parts)])
    indent = source.indent_of(statement)
    line = [indent, Reindented(parts, "", indent)]
    if source.line_end(end) == len(source.text):
        return insert(len(source.text), "\n", *line)  # type: ignore[arg-type]
    return insert(source.next_line_start(end), *line, "\n")  # type: ignore[arg-type]


def _may_be_unwrapped(source: Source, statement: ast.stmt) -> bool:
    """Then a new line must move with the block. Elsewhere it is text, and spares LibCST."""
    return isinstance(source.places[statement].owner, ast.With)


def wrap_statements(source: Source, first: ast.stmt, last: ast.stmt, header: Template) -> Edit:
    """Indents a run of statements, which starts its line, under `header`."""
    _, block, start = source.places[first]
    statements = block[start : source.places[last].position + 1]
    return surround(source, statements, Compound(header, [Original()]))
