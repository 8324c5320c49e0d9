"""Compiles the project's files with marks of ours in them, and runs one of them as a script."""

from __future__ import annotations

import ast
import os
import sys
import types
from importlib.machinery import SourceFileLoader
from typing import Any, Callable

from .callers import Callers
from .hooks import Function, around


class Rewriting:
    """`mark` is given a file's tree and its full path."""

    def __init__(self, callers: Callers, root: str, mark: Callable[[ast.Module, str], Any]) -> None:
        self._callers, self._root, self._mark = callers, os.path.join(root, ""), mark
        around(SourceFileLoader, "get_code")(self._get_code)

    def _get_code(self, original: Function, loader: Any, name: str) -> Any:
        path, callers = os.path.abspath(loader.path), self._callers
        is_ours = path.startswith(self._root) and callers.is_users_file(path)
        is_marked = is_ours and not callers.is_support_module(path)
        return self._compiled(path) if is_marked else original(loader, name)

    def _compiled(self, path: str) -> Any:
        with open(path, "rb") as file:
            marked = self._mark(ast.parse(file.read(), path), path)
        return compile(ast.fix_missing_locations(marked), path, "exec", dont_inherit=True)

    def run_script(self, path: str, given: dict[str, Any]) -> None:
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        vars(module).update(given, __file__=path)
        exec(self._compiled(path), vars(module))
