"""Follows a line from one version of a file to another."""

import ast
import re
import warnings
from contextlib import suppress

from migrator.syntax.line_diff import changed_blocks

_COMMENT = re.compile(rb"(^|\s)#(?!\s*migrator:)[^'\"]*$")


class Versions:
    """Lines count from 1. Indentation and comments make no difference."""

    def __init__(self, old: bytes, new: bytes) -> None:
        lines = [_significant(old), _significant(new)]
        self._count = len(lines[0])
        self._blocks = changed_blocks(*lines)
        # Without blank lines, whose coming and going changes no code.
        self._edits = [
            block
            for block in self._blocks
            if any(lines[0][i] for i in block.old) or any(lines[1][j] for j in block.new)
        ]

    def old_line(self, new_line: int) -> int:
        line = new_line
        for old, new in self._blocks:
            if new.start >= new_line:
                break
            line = old.stop + new_line - new.stop
            if new_line <= new.stop:
                # What a migration adds, such as a decorator, mostly stands before what it changes.
                line = max(line, old.start + 1)
        return max(1, min(line, self._count))

    def is_edited(self, old_lines: range) -> bool:
        first, last = old_lines[0] - 1, old_lines[-1] - 1
        return any(old.start <= last and first < old.stop for old, _ in self._edits)

    def is_new(self, new_line: int) -> bool:
        return any(new_line - 1 in new for _, new in self._edits)


def _significant(text: bytes) -> list[bytes]:
    return [b"".join(_COMMENT.sub(b"", line).split()) for line in text.splitlines()]


def parsed(text: bytes) -> ast.Module:
    """Empty for what is not Python."""
    errors = (SyntaxError, ValueError, RecursionError, MemoryError)
    with suppress(*errors), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return ast.Module([], [])


def statement_at(tree: ast.Module, line: int) -> range:
    """The lines of the statement there or, if it has a block, of its header."""
    found = range(line, line + 1)
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            stop = body[0].lineno if body else (node.end_lineno or node.lineno) + 1
            if node.lineno <= line < stop:
                found = range(node.lineno, stop)
    return found
