"""Follows a line from one version of a file to another."""

import ast
import re
import warnings
from contextlib import suppress

from migrator.source.line_diff import changed_blocks

_COMMENT = re.compile(rb"(^|\s)#(?!\s*migrator:)[^'\"]*$")
_WORD = re.compile(rb"\w+")
_REACH = 200


class Versions:
    """Lines count from 1. Indentation and comments make no difference."""

    def __init__(self, old: bytes, new: bytes) -> None:
        lines = [significant(old), significant(new)]
        self._old, self._new = old.splitlines(), new.splitlines()
        self._blocks = changed_blocks(*lines)
        self._changed = {index for old, _ in self._blocks for index in old}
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
                line = self._most_alike(new_line, old, max(line, old.start + 1))
        return max(1, min(line, len(self._old)))

    def _most_alike(self, new_line: int, block: range, guess: int) -> int:
        """A blank line that both have can cut a block in two, so those around it count too."""
        words = set(_WORD.findall(self._new[new_line - 1]))

        def likeness(index: int) -> tuple[int, int]:
            shared = words.intersection(_WORD.findall(self._old[index]))
            return len(shared), -abs(index + 1 - guess)

        near = [index for index in range(guess - _REACH, guess + _REACH) if index in self._changed]
        inside = max(filter(block.__contains__, near), key=likeness, default=None)
        for best in (inside, max(near, key=likeness, default=None)):
            if best is not None and 2 * likeness(best)[0] > len(words):
                return best + 1
        return guess if inside is None else inside + 1

    def is_edited(self, old_lines: range) -> bool:
        first, last = old_lines[0] - 1, old_lines[-1] - 1
        return any(old.start <= last and first < old.stop for old, _ in self._edits)

    def is_new(self, new_line: int) -> bool:
        return any(new_line - 1 in new for _, new in self._edits)


def significant(text: bytes) -> list[bytes]:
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
