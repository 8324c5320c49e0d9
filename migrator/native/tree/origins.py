"""Where each node of a tree came from: its text, its comments, and the places of its children."""

import ast
import io
import tokenize
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from migrator.source.source import Source

Path = tuple[str | int, ...]  # From a node down to a child.
VERBATIM = "verbatim"  # In the place of a header.
BLOCKS = ("body", "handlers", "orelse", "finalbody")
_WITHOUT_TEXT = (ast.keyword, ast.comprehension, ast.withitem, ast.arguments)


@dataclass(frozen=True)
class Origin:
    text: str
    slots: tuple[tuple[int, int, Path, type], ...]  # Each child's span in `text`, and its class.
    form: tuple[object, ...]  # While it has this form, its children can be spliced into `text`.
    dump: str = ""  # Of a statement or an f-string.
    indent: str = ""
    header: str = ""  # Of a compound statement, up to its colon.
    header_dump: str = ""
    line: int = 0  # 0 if it was written by us.
    is_first: bool = False  # In its block.


@dataclass
class Comments:
    lead: list[str] = field(default_factory=list)  # Whole lines, blank ones too.
    tail: str = ""
    inner: list[str] = field(default_factory=list)


def is_compound(node: ast.AST) -> bool:
    return isinstance(node, ast.stmt | ast.ExceptHandler) and hasattr(node, "body")


def children(node: ast.AST, path: Path = ()) -> Iterator[tuple[Path, ast.AST]]:
    """Those that have a text of their own."""
    for name, value in ast.iter_fields(node):
        items = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, child in items:
            own: Path = (*path, name) if index is None else (*path, name, index)
            if isinstance(child, _WITHOUT_TEXT):
                yield from children(child, own)
            elif isinstance(child, ast.expr | ast.arg):
                yield own, child


def child_at(node: Any, path: Path) -> ast.AST:
    for step in path:
        node = node[step] if isinstance(step, int) else getattr(node, step)
    return node  # type: ignore[no-any-return]


def form_of(node: ast.AST) -> tuple[object, ...]:
    words = [each.arg for each in getattr(node, "keywords", ())]
    own = [getattr(node, name, None) for name in ("id", "attr", "arg")]
    names = [
        (each.name, each.asname) if _is_alias(each) else each for each in getattr(node, "names", ())
    ]
    return *own, *words, *names, *(path for path, _ in children(node))


def _is_alias(node: object) -> bool:
    return isinstance(node, ast.alias)


def header_dump(node: ast.AST) -> str:
    parts = (value for name, value in ast.iter_fields(node) if name not in BLOCKS)
    listed = (each for value in parts for each in (value if isinstance(value, list) else [value]))
    return " ".join(ast.dump(each) if isinstance(each, ast.AST) else str(each) for each in listed)


def origins_in(source: Source, *, is_ours: bool) -> dict[ast.AST, Origin]:
    found: dict[ast.AST, Origin] = {}
    colons = [] if is_ours else _offsets(source, ":")
    waiting: list[ast.AST] = list(source.tree.body)
    firsts: set[ast.AST] = set()
    while waiting:
        node = waiting.pop()
        is_statement = isinstance(node, ast.stmt)
        start, end = (
            source.statement_span(node) if isinstance(node, ast.stmt) else source.span(node)
        )
        inner = [] if isinstance(node, ast.JoinedStr) else list(children(node))
        spans = sorted(((source.span(c), path, type(c)) for path, c in inner), key=lambda s: s[0])
        header = ""
        if is_compound(node) and not is_ours:
            first = source.statement_span(node.body[0]).start  # type: ignore[attr-defined]
            header = source.text[start : colons[bisect_left(colons, first) - 1]]
        found[node] = Origin(
            source.text[start:end],
            tuple((a - start, b - start, path, kind) for (a, b), path, kind in spans),
            form_of(node),
            ast.dump(node) if is_statement or isinstance(node, ast.JoinedStr) else "",
            source.indent_at(start),
            header,
            header_dump(node) if header else "",
            0 if is_ours else source.line_of(start),
            node in firsts,
        )
        waiting += [child for _, child in inner]
        for name in BLOCKS if is_compound(node) else ():
            waiting += getattr(node, name, ())
            firsts.update(getattr(node, name, [])[:1])
    return found


def _tokens(source: Source) -> Iterator[tuple[int, tokenize.TokenInfo]]:
    starts = [0]
    for line in io.StringIO(source.text):
        starts.append(starts[-1] + len(line))
    for token in tokenize.generate_tokens(io.StringIO(source.text).readline):
        if token.string:
            yield starts[token.start[0] - 1] + token.start[1], token


def _offsets(source: Source, text: str) -> list[int]:
    return [offset for offset, token in _tokens(source) if token.string == text]


def comments_in(source: Source) -> dict[ast.AST, Comments]:
    """By statement. What follows the last one is the module's lead."""
    statements = [each for each in ast.walk(source.tree) if isinstance(each, ast.stmt)]
    statements.sort(key=source.statement_span)
    starts = [source.statement_span(each).start for each in statements]
    found: dict[ast.AST, Comments] = {each: Comments() for each in (*statements, source.tree)}
    for offset, token in _tokens(source):
        is_blank = token.type == tokenize.NL and not token.line.strip()
        if token.type != tokenize.COMMENT and not is_blank:
            continue
        position = bisect_right(starts, offset)
        before = statements[position - 1] if position else None
        after = statements[position] if position < len(statements) else source.tree
        is_alone = is_blank or not token.line[: token.start[1]].strip()
        if before and not is_compound(before) and offset < source.span(before).end:
            found[before].inner += [token.string] * (not is_blank)
        elif is_alone:
            found[after].lead.append(token.line.rstrip())
        elif before and (is_compound(before) or before.end_lineno == token.start[0]):
            gap = source.text[source.line_start(offset) : offset]
            found[before].tail += gap[len(gap.rstrip()) :] + token.string
        else:
            found[after].lead.append(source.indent_at(offset) + token.string)
    return found
