"""One walk over a tree: parents, nodes by type, scopes and what they bind."""

import ast
from collections import defaultdict

from msgspec import Struct, field

from migrator.source.source import MAX_DEPTH, TOO_DEEP, SourceError

Function = ast.FunctionDef | ast.AsyncFunctionDef
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
INLINE_SCOPES = (*COMPREHENSIONS, ast.ClassDef)  # Their code runs where it stands.
_SCOPES = {ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, *COMPREHENSIONS}
_LEAF_FIELDS = {"ctx", "op", "ops", "id", "attr", "kind", "type_comment", "arg", "level", "simple"}
_FIELDS: dict[type, tuple[str, ...]] = {ast.Constant: ()}
# Their lists may hold `None` or strings.
_MIXED = {ast.Dict, ast.arguments, ast.Global, ast.Nonlocal, ast.MatchClass}
_STATEMENTS = frozenset(ast.stmt.__subclasses__())


class Scope(Struct, eq=False):
    """A namespace. Each name maps to the nodes that bind it, in source order.

    A binding is a `Name`, `alias`, `arg`, definition, exception handler or match pattern.
    """

    node: ast.AST
    parent: "Scope | None"
    bindings: dict[str, list[ast.AST]] = field(default_factory=dict)
    outer_names: set[str] = field(default_factory=set)  # Declared `global` or `nonlocal`.
    exposes_locals: bool = False  # It may read its names through `locals()`.

    def owner(self, name: str) -> "Scope | None":
        """The scope whose variable `name` is, seen from here."""
        scope: Scope | None = self
        while scope is not None:
            if name in scope.bindings and (scope is self or type(scope.node) is not ast.ClassDef):
                return scope
            scope = scope.parent
        return None


def children(node: ast.AST) -> list[ast.AST]:
    """Like `ast.iter_child_nodes`, faster, and without operators and contexts."""
    kind = type(node)
    if type(node) is ast.Call:
        return [node.func, *node.args, *node.keywords]
    names = _FIELDS.get(kind)
    if names is None:
        names = _FIELDS[kind] = tuple(f for f in kind._fields if f not in _LEAF_FIELDS)
    found: list[ast.AST] = []
    for name in names:
        value = getattr(node, name)
        if type(value) is list:
            found += [i for i in value if isinstance(i, ast.AST)] if kind in _MIXED else value
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


class Index:
    """What one walk learns. `order` is pre-order, so a subtree is a slice of it."""

    def __init__(self, tree: ast.Module) -> None:
        self.top = Scope(tree, None)
        self.scopes: dict[ast.AST, Scope] = {tree: self.top}
        self.parents: dict[ast.AST, ast.AST] = {}
        self.name_scopes: dict[ast.AST, Scope] = {}
        self.by_type: defaultdict[type, list[ast.AST]] = defaultdict(list)
        self.order: list[ast.AST] = []
        self.extents: dict[ast.AST, slice] = {}
        self._visit(tree, self.top, 0)

    def _visit(self, node: ast.AST, scope: Scope, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise SourceError(getattr(node, "lineno", 1), TOO_DEEP)
        kind = type(node)
        self.by_type[kind].append(node)
        self.order.append(node)
        if kind is ast.Name:
            self.name_scopes[node] = scope
            if type(node.ctx) is not ast.Load or node.id in ("locals", "vars"):  # type: ignore[attr-defined]
                self._name(node, scope)  # type: ignore[arg-type]
        elif kind is ast.Constant:
            return
        elif kind is ast.Attribute or kind is ast.keyword:
            self.parents[value := node.value] = node  # type: ignore[attr-defined]
            self._visit(value, scope, depth + 1)
        elif kind in _SCOPES:
            self._enter(node, scope, depth + 1)
        else:
            if kind in _BINDERS:
                self._declare(node, scope)
            parents, start = self.parents, len(self.order) - 1
            for child in children(node):
                parents[child] = node
                self._visit(child, scope, depth + 1)
            if kind in _STATEMENTS:
                self.extents[node] = slice(start, len(self.order))

    def _name(self, node: ast.Name, scope: Scope) -> None:
        if type(node.ctx) is ast.Load:
            scope.exposes_locals |= getattr(self.parents[node], "func", None) is node
            return
        if type(self.parents[node]) is ast.NamedExpr:
            while isinstance(scope.node, COMPREHENSIONS) and scope.parent:
                scope = scope.parent
        self._bind(node.id, node, scope)

    def _bind(self, name: str, node: ast.AST, scope: Scope) -> None:
        if name in scope.outer_names and scope.parent:
            scope = scope.parent.owner(name) or self.top
        scope.bindings.setdefault(name, []).append(node)

    def _declare(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.Global | ast.Nonlocal):
            scope.outer_names.update(node.names)
        elif isinstance(node, ast.alias):
            self._bind(bound_name(node), node, scope)
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):
            self._bind(name, node, scope)

    def _enter(self, node: ast.AST, outer: Scope, depth: int) -> None:
        start = len(self.order) - 1
        inner = self.scopes[node] = Scope(node, outer)
        if isinstance(node, Function | ast.ClassDef):
            self._bind(node.name, node, outer)
        body = getattr(node, "body", [])
        inside = set(body) if isinstance(body, list) else {body}
        for child in children(node):
            self.parents[child] = node
            if isinstance(child, ast.comprehension) and child is node.generators[0]:  # type: ignore[attr-defined]
                self.order.append(child)
                self.by_type[ast.comprehension].append(child)
                for part in children(child):
                    self.parents[part] = child
                    self._visit(part, outer if part is child.iter else inner, depth)
                continue
            is_inside = child in inside or isinstance(node, COMPREHENSIONS)
            if isinstance(child, ast.arguments):
                for parameter in children(child):
                    if isinstance(parameter, ast.arg):
                        self._bind(parameter.arg, parameter, inner)
            self._visit(child, inner if is_inside else outer, depth)
        self.extents[node] = slice(start, len(self.order))


_BINDERS = {
    *(ast.Global, ast.Nonlocal, ast.alias, ast.ExceptHandler),
    *(ast.MatchAs, ast.MatchStar, ast.MatchMapping),
}
