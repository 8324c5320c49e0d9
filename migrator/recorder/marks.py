"""Notes which statements each test ran. Tracing would slow all of TensorFlow, so they say so."""

from __future__ import annotations

import ast
import builtins
import copy
import os
from typing import Any

from .protocol import Job

_NOTE = "@ran"  # Not an identifier, so no name of the user's can collide with it.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = ("body", "orelse", "finalbody")

_ran: set[tuple[str, int, int]] = set()
_root = ""  # Of the tree, once statements are to be noted.


def install(job: Job) -> None:
    global _root
    if job.notes_statements:
        _root = os.path.join(job.root, "")
        setattr(builtins, _NOTE, _ran.add)


def take() -> list[tuple[str, int, int]]:
    """The path, line and column of each statement that has run since the last call."""
    ran = sorted(_ran)
    _ran.clear()
    return ran


def marked(tree: ast.Module, path: str) -> ast.Module:
    """A copy whose functions note their statements, if the file holds tests."""
    if not _root or not path.startswith(_root) or not _holds_tests(tree):
        return tree
    copied: ast.Module = _with_marks(tree, path[len(_root) :].replace(os.sep, "/"), False)
    return copied


def _holds_tests(tree: ast.Module) -> bool:
    return any(isinstance(n, _FUNCTIONS) and "test" in n.name.lower() for n in ast.walk(tree))


def _with_marks(node: Any, path: str, in_function: bool) -> Any:
    in_function = in_function or isinstance(node, _FUNCTIONS)
    copied = copy.copy(node)
    for field in (*_BLOCKS, "handlers", "cases"):
        block = []
        for child in getattr(node, field, ()):
            if in_function and field in _BLOCKS and not _is_docstring(child):
                block.append(_mark(child, path))
            block.append(_with_marks(child, path, in_function))
        if block:
            setattr(copied, field, block)
    return copied


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _mark(statement: ast.stmt, path: str) -> ast.stmt:
    place: Any = (path, statement.lineno, statement.col_offset)
    mark = ast.Expr(ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(place)], []))
    return ast.fix_missing_locations(ast.copy_location(mark, statement))
