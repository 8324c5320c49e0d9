"""Edits import statements, keeping their layout and comments."""

import ast
from collections.abc import Collection, Sequence

from migrator.source.edits import Edit, Part, Reindented, Template
from migrator.source.source import Source
from migrator.source.statements import comments_in, remove_statement, starts_line


def rewrite_import(
    source: Source,
    statement: ast.Import | ast.ImportFrom,
    drop: Collection[ast.alias],
    add: Sequence[Template] = (),
    *,
    leave_pass: bool = False,
) -> Edit:
    """Takes the names in `drop` out of `statement`, and puts the statements of `add` after it.

    Set `leave_pass` where the block could become empty.
    """
    span = source.span(statement)
    indent = source.indent_at(span.start)
    kept = [alias not in drop for alias in statement.names]
    if not any(kept) and not add:
        return remove_statement(source, statement, leave_pass=leave_pass)

    remainder = _without(source.code(statement), kept) if any(kept) else ""
    separator = f"\n{indent}" if starts_line(source, statement) else "; "
    parts: list[Part] = []
    for start, end in comments_in(source, span):
        if source.text[start:end] not in remainder and separator != "; ":
            parts += [source.text[start:end], separator]
    parts.append(remainder)
    for number, added in enumerate(add):
        parts += [separator if remainder or number else "", Reindented(added, "", indent)]
    return Edit(span, parts)


def _without(code: str, kept: Sequence[bool]) -> str:
    import libcst

    module = libcst.parse_module(code)
    statement = libcst.ensure_type(module.body[0], libcst.SimpleStatementLine).body[0]
    assert isinstance(statement, libcst.Import | libcst.ImportFrom)
    if isinstance(statement.names, libcst.ImportStar):
        return code
    names = [alias for alias, keep in zip(statement.names, kept, strict=True) if keep]
    names[-1] = names[-1].with_changes(comma=statement.names[-1].comma)
    return module.code_for_node(statement.with_changes(names=names))
