"""Which bindings of a name can reach a use of it."""

import ast
from bisect import bisect_right

from migrator.analysis.names.scopes import INLINE_SCOPES, Index, Scope

Position = tuple[int, int]
_END_OF_FILE = (1 << 60, 0)
LOOPS = (ast.For, ast.AsyncFor, ast.While)


def start_of(node: ast.AST) -> Position:
    return node.lineno, node.col_offset  # type: ignore[attr-defined]


def end_of(node: ast.AST) -> Position:
    return node.end_lineno, node.end_col_offset  # type: ignore[attr-defined]


class Flow:
    """Reaching bindings, from source order and block structure. Errs towards too many."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._timelines: dict[tuple[Scope, str], tuple[list[Position], list[ast.AST]]] = {}
        self._reached: dict[ast.Name, list[ast.AST]] = {}

    def reaching(self, use: ast.Name) -> list[ast.AST]:
        found = self._reached.get(use)
        if found is None:
            found = self._reached[use] = self._reaching(use)
        return found

    def _reaching(self, use: ast.Name) -> list[ast.AST]:
        scope = self._index.name_scopes[use]
        owner = scope.owner(use.id)
        if owner is None:
            return []
        bindings = owner.bindings[use.id]
        in_class = isinstance(owner.node, ast.ClassDef)
        if len(bindings) == 1 and not in_class:
            return bindings
        while scope is not owner and isinstance(scope.node, INLINE_SCOPES):
            scope = scope.parent or owner
        if scope is not owner:  # Inside a function, which may be called at any later time.
            return self.at_exit(owner, use.id) if owner.parent is None else bindings
        found = self._before(owner, use.id, start_of(use), use)
        if not found and in_class:
            return self._before(self._index.top, use.id, start_of(use), None)
        return found

    def at_exit(self, scope: Scope, name: str) -> list[ast.AST]:
        """The bindings that can hold when a module or class body has run."""
        return self._before(scope, name, _END_OF_FILE, None)

    def statement_of(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self._index.parents[node]
        return node

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        """The list of statements that holds `statement`."""
        parent = self._index.parents[statement]
        for name in ("finalbody", "orelse", "body"):
            block: list[ast.stmt] = getattr(parent, name, [])
            if block and start_of(block[0]) <= start_of(statement):
                return block
        raise AssertionError("a statement is always in a block")

    def _before(self, scope: Scope, name: str, at: Position, use: ast.AST | None) -> list[ast.AST]:
        if (scope, name) not in self._timelines:
            ordered = sorted(scope.bindings.get(name, []), key=self._takes_effect)
            self._timelines[scope, name] = [self._takes_effect(b) for b in ordered], ordered
        positions, bindings = self._timelines[scope, name]
        split = bisect_right(positions, at)
        found: list[ast.AST] = []
        certain_from = (0, 0)
        for number in range(split - 1, -1, -1):
            found.append(bindings[number])
            if self._dominates(bindings[number], scope, at):
                certain_from = positions[number]
                break
        found.reverse()
        loop_end = at
        while use is not None and use is not scope.node:
            if isinstance(use, LOOPS) and start_of(use) >= certain_from:
                loop_end = end_of(use)
            use = self._index.parents.get(use)
        return found + bindings[split : bisect_right(positions, loop_end)]

    def _takes_effect(self, binding: ast.AST) -> Position:
        if not isinstance(binding, ast.Name):
            return end_of(binding) if isinstance(binding, ast.stmt) else start_of(binding)
        holder: ast.AST = binding
        while isinstance(holder, ast.Name | ast.Tuple | ast.List | ast.Starred):
            holder = self._index.parents[holder]
        if isinstance(holder, ast.For | ast.AsyncFor):
            return end_of(holder.iter)
        if isinstance(holder, ast.comprehension):
            return (0, 0)
        return end_of(binding if isinstance(holder, ast.withitem) else holder)

    def _dominates(self, binding: ast.AST, scope: Scope, at: Position) -> bool:
        if isinstance(binding, ast.arg):
            return True
        if isinstance(binding, ast.ExceptHandler):
            return at <= end_of(binding)
        if isinstance(self._index.parents[binding], ast.NamedExpr):
            return False
        statement = self.statement_of(binding)
        if isinstance(statement, ast.For | ast.AsyncFor):
            return at <= end_of(statement.body[-1])
        while isinstance(self._index.parents[statement], ast.With):
            statement = self._index.parents[statement]  # type: ignore[assignment]
        if self._index.parents[statement] is scope.node:
            return True
        return at <= end_of(self.block_of(statement)[-1])
