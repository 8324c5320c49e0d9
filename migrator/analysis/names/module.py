"""One parsed file, and what its names are bound to."""

import ast
import builtins
from collections.abc import Iterator
from functools import cached_property
from typing import Protocol, TypeVar

from msgspec import Struct

from migrator import knowledge
from migrator.analysis.names.bindings import Flow, Position, start_of
from migrator.analysis.names.scopes import (
    COMPREHENSIONS,
    INLINE_SCOPES,
    Function,
    Index,
    Scope,
    children,
)
from migrator.knowledge.overrides.moves import HIDDEN_PACKAGES
from migrator.knowledge.symbols import look_up
from migrator.source.source import Source, Span

Node = TypeVar("Node", bound=ast.AST)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
_DOTTED = (ast.Name, ast.Attribute)


class Exports(Protocol):
    """Sees through the project's own modules, to what they import in turn."""

    def canonical(self, importer: str, dotted: str) -> str: ...

    def star_provides(self, importer: str, module: str, name: str) -> bool | None: ...


class Reference(Struct, frozen=True):
    """A longest chain of attributes that starts at something imported.

    For `tf.nn.dropout`, `chain` is the nodes `tf`, `tf.nn` and `tf.nn.dropout`, and `dotted` is
    `tensorflow.nn.dropout`. `bindings` bind the first name: `alias` nodes for imports, `Name`
    nodes for assigned aliases, and none after a star import.
    """

    dotted: str
    chain: tuple[ast.expr, ...]
    bindings: tuple[ast.AST, ...]

    @property
    def node(self) -> ast.expr:
        return self.chain[-1]

    def node_for(self, prefix: str) -> ast.expr | None:
        """The node that spells `prefix` of `dotted`, or None if the first name is past it."""
        position = len(self.chain) - 1 - (self.dotted.count(".") - prefix.count("."))
        return self.chain[position] if position >= 0 else None


def is_within(dotted: str, prefix: str) -> bool:
    return dotted == prefix or dotted.startswith(prefix + ".")


class Module:
    """Indexes and name resolution for one file."""

    def __init__(self, path: str, source: Source, exports: Exports) -> None:
        self.path = path
        self.source = source
        self.tree = source.tree
        self.index = Index(source.tree)
        self.flow = Flow(self.index)
        self._exports = exports
        self._resolved: dict[ast.AST, str | None] = {}
        for string in self.nodes(ast.JoinedStr):
            is_spec = isinstance(self.parent(string), ast.FormattedValue)
            if string.lineno != string.end_lineno and not is_spec:
                source.relocate_fields(string)

    def nodes(self, kind: type[Node]) -> list[Node]:
        """Every node of exactly this type."""
        return self.index.by_type.get(kind, [])  # type: ignore[return-value]

    def names(self, name: str) -> list[ast.Name]:
        """Every mention of a bare name, in any scope."""
        return self._names.get(name, [])

    def attributes(self, *names: str) -> list[ast.Attribute]:
        """Every `x.name` with one of these names."""
        return [node for name in names for node in self._attributes.get(name, [])]

    def method_calls(self, *names: str) -> list[tuple[ast.Call, ast.Attribute]]:
        """Every `x.name(...)` with one of these names, and its `x.name`."""
        return [(call, node) for node in self.attributes(*names) if (call := self.call_of(node))]

    def statement_at(self, start: Position) -> ast.stmt:
        return self._statements[start]

    @cached_property
    def _statements(self) -> dict[Position, ast.stmt]:
        return {start_of(node): node for node in self.index.extents if isinstance(node, ast.stmt)}

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self.index.parents.get(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self.index.parents.get(node):
            yield (node := parent)

    def walk(self, node: ast.AST) -> list[ast.AST]:
        """`node` and all below it, in pre-order."""
        if extent := self.index.extents.get(node):
            return self.index.order[extent]
        found, pending = [], [node]
        while pending:
            found.append(pending.pop())
            pending += reversed(children(found[-1]))
        return found

    def call_of(self, node: ast.AST) -> ast.Call | None:
        """The call whose callee is `node`."""
        parent = self.index.parents.get(node)
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def function_of(self, node: ast.AST) -> Function | ast.Lambda | None:
        """The innermost function in whose body `node` runs; None at import time."""
        scope = self.scope_of(node)
        while scope.parent and isinstance(scope.node, INLINE_SCOPES):
            scope = scope.parent
        return scope.node if scope.parent else None  # type: ignore[return-value]

    def scope_of(self, node: ast.AST) -> Scope:
        if scope := self.index.name_scopes.get(node):
            return scope
        parents, scopes = self.index.parents, self.index.scopes
        while parent := parents.get(node):
            if parent in scopes and (
                isinstance(node, ast.stmt)
                or node is getattr(parent, "body", None)
                or isinstance(parent, COMPREHENSIONS)
            ):
                return scopes[parent]
            node = parent
        return self.index.top

    def assigned_value(self, binding: ast.AST) -> ast.expr | None:
        """The right side of `name = value`, given its target."""
        parent = self.index.parents.get(binding)
        return parent.value if isinstance(parent, _ASSIGNMENTS) else None

    def value_of(self, node: ast.expr) -> ast.expr:
        """Follows a name to the one expression that it was assigned, as far as that is certain."""
        seen = set()
        while type(node) is ast.Name and node not in seen:
            seen.add(node)
            bindings = self.flow.reaching(node)
            node = (len(bindings) == 1 and self.assigned_value(bindings[0])) or node
        return node

    def resolve(self, node: ast.AST) -> str | None:
        """The imported thing that a name or attribute is, such as `tensorflow.nn.dropout`."""
        if node in self._resolved:
            return self._resolved[node]
        dotted = None
        if type(node) is ast.Attribute:
            self._resolved[node] = None  # Ends cycles of aliases.
            if owner := self.resolve(node.value):
                dotted = self._exports.canonical(self.path, f"{owner}.{node.attr}")
        elif type(node) is not ast.Name or type(node.ctx) is not ast.Load:
            return None
        elif node.id in self._alias_names or "*" in self._alias_names:
            self._resolved[node] = None
            bindings = self.flow.reaching(node)
            dotted = self.meaning(bindings) if bindings else self.from_star(node.id)
        self._resolved[node] = dotted
        return dotted

    def imported(self, alias: ast.alias) -> str:
        """What the name bound by `alias` stands for. Relative imports keep their dots."""
        statement = self.index.parents[alias]
        if not isinstance(statement, ast.ImportFrom):
            return alias.name if alias.asname else alias.name.partition(".")[0]
        dotted = "." * statement.level + ".".join(filter(None, [statement.module, alias.name]))
        return HIDDEN_PACKAGES.get(dotted, dotted)

    def imported_path(self, alias: ast.alias) -> str:
        """All that `alias` imports: `a.b` for `import a.b`, which binds only `a`."""
        is_plain = isinstance(self.parent(alias), ast.Import)
        return alias.name if is_plain else self.imported(alias).removesuffix(".*")

    def meanings(self, bindings: list[ast.AST]) -> set[str | None]:
        """What each binding stands for, leaving out `None` and fallbacks for a failed import."""
        found: set[str | None] = set()
        for binding in self._without_failures(bindings):
            value = self.assigned_value(binding)
            if found - {None} and any(
                type(a) is ast.ExceptHandler for a in self.ancestors(binding)
            ):
                continue
            if isinstance(binding, ast.alias):
                found.add(self._exports.canonical(self.path, self.imported(binding)))
            elif isinstance(value, _DOTTED):
                found.add(self.resolve(value))
            elif not (isinstance(value, ast.Constant) and value.value is None):
                found.add(None)
        return found

    def _without_failures(self, bindings: list[ast.AST]) -> list[ast.AST]:
        """Leaves out what is tried first, for a TensorFlow older than 1.15."""
        if len(bindings) < 2:
            return bindings

        def fails(binding: ast.AST) -> bool:
            value = self.assigned_value(binding)
            dotted = self.resolve(value) if value else self._imports.get(binding)
            symbol = look_up(dotted) if dotted else None
            return symbol is not None and symbol.is_unknown

        return [binding for binding in bindings if not fails(binding)] or bindings

    def meaning(self, bindings: list[ast.AST]) -> str | None:
        if len(bindings) == 1 and bindings[0] in self._imports:
            return self._exports.canonical(self.path, self._imports[bindings[0]])
        found = self.meanings(bindings)
        if found == {"tensorflow", "tensorflow.compat.v1"}:
            return "tensorflow"  # Chosen by version; what suits the first suits the second.
        return found.pop() if len(found) == 1 else None

    def from_star(self, name: str) -> str | None:
        """What an unbound name means, if a star import brings it."""
        stars = self.index.top.bindings.get("*", [])
        for star in reversed(stars):
            assert isinstance(star, ast.alias)
            dotted = self.imported(star)[:-1] + name
            provides = self._exports.star_provides(self.path, dotted[: -len(name)], name)
            if provides is None and not hasattr(builtins, name) and not name.startswith("_"):
                provides = len(stars) == 1 or knowledge.only_in_v1(dotted)
            if provides:
                return self._exports.canonical(self.path, dotted)
        return None

    @cached_property
    def references(self) -> list[Reference]:
        """Every use of something imported, through assigned aliases too."""
        parents = self.index.parents
        candidates = self._alias_names
        found = []
        for name in self.nodes(ast.Name):
            if (name.id in candidates or "*" in candidates) and self.resolve(name):
                chain: list[ast.expr] = [name]
                while type(parent := parents[chain[-1]]) is ast.Attribute:
                    chain.append(parent)
                dotted = self.resolve(chain[-1])
                assert dotted
                found.append(Reference(dotted, tuple(chain), tuple(self.flow.reaching(name))))
        return found

    @cached_property
    def tensorflow_references(self) -> list[Reference]:
        return [ref for ref in self.references if is_within(ref.dotted, "tensorflow")]

    @cached_property
    def multiline_strings(self) -> list[Span]:
        """Strings whose line breaks are part of their value."""
        strings: list[ast.expr] = [*self.nodes(ast.Constant), *self.nodes(ast.JoinedStr)]
        return [
            self.source.span(node)
            for node in strings
            if node.lineno != node.end_lineno
            and not isinstance(self.parent(node), ast.JoinedStr | ast.FormattedValue)
            and any(mark in self.source.code(node) for mark in ('"""', "'''", "\\\n", "\\\r"))
        ]

    @cached_property
    def calls_by_name(self) -> dict[str, list[ast.Call]]:
        """The calls of any `name` or `x.name`. Those of `x.append` are under both words."""
        calls: dict[str, list[ast.Call]] = {}
        for call in self.nodes(ast.Call):
            callee = call.func
            if type(callee) is ast.Name:
                calls.setdefault(callee.id, []).append(call)
            elif type(callee) is ast.Attribute:
                name = callee.attr
                if name == "append" and type(callee.value) is ast.Name:
                    name = f"{callee.value.id}.append"
                calls.setdefault(name, []).append(call)
        return calls

    @cached_property
    def _imports(self) -> dict[ast.AST, str]:
        return {alias: self.imported(alias) for alias in self.nodes(ast.alias)}

    @cached_property
    def _names(self) -> dict[str, list[ast.Name]]:
        found: dict[str, list[ast.Name]] = {}
        for name in self.nodes(ast.Name):
            found.setdefault(name.id, []).append(name)
        return found

    @cached_property
    def _attributes(self) -> dict[str, list[ast.Attribute]]:
        by_name: dict[str, list[ast.Attribute]] = {}
        for node in self.nodes(ast.Attribute):
            by_name.setdefault(node.attr, []).append(node)
        return by_name

    @cached_property
    def _alias_names(self) -> set[str]:
        """The names that could stand for something imported, in any scope."""
        return {
            name
            for scope in self.index.scopes.values()
            for name, bindings in scope.bindings.items()
            for binding in bindings
            if type(binding) is ast.alias or isinstance(self.assigned_value(binding), _DOTTED)
        }
