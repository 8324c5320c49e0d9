"""Notes which code each test ran. Tracing would slow all of TensorFlow, so the code says so."""

from __future__ import annotations

import ast
import builtins
import copy
import os
import re
from typing import Any

from ...recording.coverage import COPIED, optional_parts, place_of
from ...recording.job import Job
from ..basics.hooks import Function, around

_NOTE = "@ran"  # Not an identifier, so no name of the user's can collide with it.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPILED = re.compile(r"'(n?jit|guvectorize|numba)'")

_ran: set[tuple[str, int, int]] = set()
_root = ""  # Of the tree, once statements are to be noted.


def install(job: Job) -> None:
    global _root
    if job.notes_statements:
        _root = os.path.join(job.root, "")
        setattr(builtins, _NOTE, _ran.add)


def watch_copies() -> None:
    """AutoGraph makes its copies from the source, so they have no marks."""
    if not _root:
        return
    from tensorflow.python.autograph.impl import api

    @around(api, "_convert_actual")
    def convert(original: Function, entity: Any, *args: Any, **kwargs: Any) -> Any:
        converted, code = original(entity, *args, **kwargs), entity.__code__
        if code.co_filename.startswith(_root):
            _ran.add((_in_tree(code.co_filename), code.co_firstlineno, COPIED))
        return converted


def take() -> list[tuple[str, int, int]]:
    """The path and the place of all that has run since the last call."""
    ran = sorted(_ran)
    _ran.clear()
    return ran


def is_compiled(definition: ast.AST) -> bool:
    """Numba cannot compile our calls."""
    decorators = getattr(definition, "decorator_list", ())
    return bool(_COMPILED.search(" ".join(map(ast.dump, decorators))))


def marked(tree: ast.Module, path: str, is_test: bool) -> ast.Module:
    """A copy whose functions note what they run, if the file is test code or holds tests."""
    if not _root or not path.startswith(_root) or not (is_test or _holds_tests(tree)):
        return tree
    return marked_throughout(tree, path, only_functions=True)


def marked_throughout(tree: ast.Module, path: str, only_functions: bool = False) -> ast.Module:
    tree = copy.copy(tree)
    waiting: list[tuple[ast.AST, bool]] = [(tree, not only_functions)]
    while waiting:
        node, in_function = waiting.pop()
        in_function = in_function or isinstance(node, _FUNCTIONS)
        if not is_compiled(node):
            children = _copy_children(node, _in_tree(path) if in_function else "")
            waiting += [(child, in_function) for child in children]
    return tree


def _in_tree(path: str) -> str:
    return path[len(_root) :].replace(os.sep, "/")


def _holds_tests(tree: ast.Module) -> bool:
    return any(isinstance(n, _FUNCTIONS) and "test" in n.name.lower() for n in ast.walk(tree))


def _copy_children(node: ast.AST, path: str) -> list[ast.AST]:
    """Gives `node` copies of its children, which get marks if there is a `path`."""
    optional, copies = optional_parts(node), []

    def in_place_of(child: Any) -> list[Any]:
        if not isinstance(child, ast.AST):
            return [child]
        copied: Any = copy.copy(child)
        copies.append(copied)
        if path and isinstance(child, ast.stmt) and not _must_come_first(child):
            return [ast.copy_location(ast.Expr(_mark(child, path)), child), copied]
        # The arms of a conditional speak for it, and the first starts where it does.
        if path and child in optional and not isinstance(child, ast.IfExp):
            return [ast.copy_location(ast.BoolOp(ast.Or(), [_mark(child, path), copied]), child)]
        return [copied]

    for field, value in ast.iter_fields(node):
        if isinstance(value, list):
            setattr(node, field, [each for child in value for each in in_place_of(child)])
        else:
            setattr(node, field, in_place_of(value)[0])
    return copies


def _must_come_first(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or getattr(statement, "module", "") == "__future__"


def _mark(node: ast.AST, path: str) -> ast.expr:
    place: Any = (path, *place_of(node))
    mark = ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(place)], [])
    return ast.fix_missing_locations(ast.copy_location(mark, node))
