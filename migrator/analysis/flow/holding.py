"""Whether a value may be, or hold, a thing of some kind: a tensor, project code, an argument."""

import ast
from collections.abc import Callable, Iterable

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import children

# What a node says by itself. None leaves the answer to what it is made from.
Shows = Callable[[ast.AST], bool | None]
# What a binding is given, or the answer for it.
Sources = Callable[[ast.AST], Iterable[ast.AST] | bool]


class Holding:
    """Follows an expression into its parts, and a name to all that it may have been given."""

    def __init__(self, module: Module, shows: Shows, sources: Sources) -> None:
        self._module, self._shows, self._sources = module, shows, sources
        self._known: dict[tuple[ast.AST, bool], bool] = {}
        self._open: set[tuple[ast.AST, bool]] = set()
        self._doubtful: list[tuple[ast.AST, bool]] = []  # False unless an open one holds.
        self._has_circled = False

    def __call__(self, node: ast.AST) -> bool:
        return self._answer((node, False))

    def by_binding(self, binding: ast.AST) -> bool:
        return self._answer((binding, True))

    def _answer(self, question: tuple[ast.AST, bool]) -> bool:
        if question in self._known:
            return self._known[question]
        if question in self._open:  # A loop feeds later values to earlier code.
            self._has_circled = True
            return False
        self._open.add(question)
        try:
            holds = self._work_out(*question)
        finally:
            self._open.remove(question)
        self._known[question] = holds
        if holds:
            while self._doubtful:
                del self._known[self._doubtful.pop()]
        elif self._has_circled:
            self._doubtful.append(question)
        if not self._open:
            self._doubtful.clear()
            self._has_circled = False
        return holds

    def _work_out(self, node: ast.AST, is_binding: bool) -> bool:
        if is_binding:
            sources = self._sources(node)
            return sources if isinstance(sources, bool) else any(map(self, sources))
        if (shown := self._shows(node)) is not None:
            return shown
        if isinstance(node, ast.Name):
            return any(map(self.by_binding, self._module.flow.reaching(node)))
        return any(map(self, children(node)))
