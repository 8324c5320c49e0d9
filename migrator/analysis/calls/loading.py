"""Tells which files of the project are loaded into a process along with one of them."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from posixpath import join

from migrator.analysis.names.bindings import LOOPS
from migrator.analysis.names.import_habits import folders_above
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.versions.process import imports_tensorflow, main_guard

# Such a condition is there to make a switch harmless where it is not needed.
_ASKS_TENSORFLOW = re.compile(r"(?i)version|hasattr\(|tf_?[12]|executing_eagerly")
_BRANCHES = (*LOOPS, ast.If, ast.IfExp, ast.BoolOp, ast.ExceptHandler, ast.Match)


def has_condition(module: Module, node: ast.AST) -> bool:
    """Whether the function or module around `node` may run to its end without it."""
    function, guard = module.function_of(node), main_guard(module)
    for outer in module.ancestors(node):
        if outer is function:
            return any(
                each.lineno < getattr(node, "lineno", 0) and module.function_of(each) is function
                for each in module.nodes(ast.Return)
            )
        asks = isinstance(outer, ast.If) and _ASKS_TENSORFLOW.search(module.source.code(outer.test))
        if isinstance(outer, _BRANCHES) and outer is not guard and not asks:
            return True
    return False


class Loading:
    """`beside` are the files that a test runner loads first."""

    def __init__(self, module: Module, project: Project, beside: list[str]) -> None:
        self._module, self._project, self._beside = module, project, beside

    def imported(self) -> Iterator[str]:
        """Those that an import names, wherever it stands."""
        first = [*self._project.imported_paths(self._module), *self._beside]
        return self._closure(first, self._project.scan_imports)

    @cached_property
    def possible(self) -> set[str]:
        """The same, with the packages that hold them."""
        first = [*self.imported(), *self._packages(self._module.path)]
        scan = self._project.scan_imports
        return set(self._closure(first, lambda path: [*scan(path), *self._packages(path)]))

    @cached_property
    def certain(self) -> set[str]:
        first = [*self._sure_files(self._module.path), *self._beside]
        return set(self._closure(first, self._sure_files))

    @cached_property
    def requires_tensorflow(self) -> bool:
        """Whether the file cannot even be imported without it."""
        paths = [self._module.path, *self.certain]
        names = (name for path in paths for name in self._sure_imports(path))
        return any(imports_tensorflow(f"import {name}") for name in names)

    def _closure(self, first: list[str], after: Callable[[str], Iterable[str]]) -> Iterator[str]:
        seen, pending = {self._module.path}, sorted(first)
        while pending:
            if (path := pending.pop()) not in seen:
                seen.add(path)
                yield path
                pending += after(path)

    def _sure_files(self, path: str) -> list[str]:
        found = (self._project.locate(path, name) for name in self._sure_imports(path))
        return [*(each[0] for each in found if each), *self._packages(path)]

    def _sure_imports(self, path: str) -> list[str]:
        if path == self._module.path:
            return _sure_imports(self._module)
        project = self._project
        return project.remember(("sure imports", path), lambda: _sure_imports(project.module(path)))

    def _packages(self, path: str) -> list[str]:
        inits = (join(folder, "__init__.py") for folder in folders_above(path))
        return [each for each in inits if each in self._project.paths]


def _sure_imports(module: Module | None) -> list[str]:
    return [
        module.imported_path(alias)
        for alias in (module.nodes(ast.alias) if module else ())
        if module
        and module.function_of(alias) is None
        and not has_condition(module, alias)
        and ast.Try not in map(type, module.ancestors(alias))
    ]
