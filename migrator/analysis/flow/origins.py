"""Follows a value back to the expressions that may have made it, through the whole project."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from migrator.analysis.names.import_habits import importers
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.source.words import Wanted, mentions

# Each step takes one item: that at a position, or any.
Path = tuple[int | None, ...]
_MAX_PATH = 4
_MAX_STEPS = 40
_MAX_ORIGINS = 32


class Supplier(NamedTuple):
    """The item at `path` of what `node` gives. A parameter stands for callers out of sight."""

    module: Module
    node: ast.AST
    path: Path = ()


class Suppliers:
    """Other files than the value's own are read only if their text matches `clue`."""

    def __init__(self, project: Project | None = None, clue: Wanted = ()) -> None:
        self._project = project or Project((), lambda path: None)
        self._clue = clue
        self._found: dict[Supplier, list[Supplier]] = {}
        self._steps = 0

    def of(self, value: Supplier) -> list[Supplier]:
        """What cannot be followed any further is its own origin."""
        if (known := self._found.get(value)) is not None:
            return known
        if self._steps > _MAX_STEPS or len(value.path) > _MAX_PATH:
            return [value]
        self._found[value] = []  # Ends cycles.
        self._steps += 1
        earlier = list(islice(self._earlier(*value), _MAX_ORIGINS))
        found = [origin for step in earlier for origin in self.of(step)] if earlier else earlier
        self._steps -= 1
        if len(earlier) > 1:
            found = list(dict.fromkeys(found))[:_MAX_ORIGINS]
        found = self._found[value] = found or [value]
        return found

    def has_clue(self, path: str) -> bool:
        return self._project.mentions(path, self._clue)

    def may_be_given(self, path: str) -> bool:
        """Whether a file that imports this one has the clue."""
        return self._project.overall(_importer_has_clue, self._clue, path)

    def _earlier(self, module: Module, node: ast.AST, path: Path) -> Iterator[Supplier]:
        match node:
            case ast.Name() | ast.Attribute() if module.resolve(node):
                for home, binding in self._definitions(module, node):
                    yield _bound(home, binding, path)
            case ast.Name(name, ast.Load()):
                for binding in module.flow.reaching(node)[:_MAX_ORIGINS]:
                    yield _bound(module, binding, path)
                    if isinstance(binding, ast.arg):
                        yield from self._arguments(module, binding, path)
                if path:
                    yield from self._appended(module, name, node, path)
            case ast.Attribute(ast.Name("self" | "cls"), name, ast.Load()):
                stores = [a for a in module.attributes(name) if _is_own_store(a)]
                yield from (_bound(module, store, path) for store in stores)
            case ast.IfExp(_, body, orelse):
                yield from (Supplier(module, branch, path) for branch in (body, orelse))
            case ast.List(items) | ast.Tuple(items) if path:
                chosen = items if path[0] is None else items[path[0] :][:1]
                yield from (Supplier(module, item, path[1:]) for item in chosen)
            case ast.ListComp(item) | ast.GeneratorExp(item) if path:
                yield Supplier(module, item, path[1:])
            case ast.Subscript(whole, ast.Constant(int(position))):
                yield Supplier(module, whole, (position, *path))
            case ast.Call(ast.Name("zip"), arguments) if len(path) > 1:
                chosen = arguments if path[1] is None else arguments[path[1] :][:1]
                yield from (Supplier(module, each, (None, *path[2:])) for each in chosen)
            case ast.Call(ast.Name("enumerate"), [whole]) if path[1:2] == (1,):
                yield Supplier(module, whole, (None, *path[2:]))
            case ast.Call(ast.Name("list" | "tuple" | "sorted" | "reversed"), [whole]) if path:
                yield Supplier(module, whole, (None, *path[1:]))
            case ast.Call(ast.Name("next"), [whole, *_]):
                yield Supplier(module, whole, (None, *path))
            case ast.Call(callee):
                for home, definition in self._definitions(module, callee):
                    yield from _results(home, definition, path)

    def _definitions(self, module: Module, node: ast.expr) -> list[tuple[Module, ast.AST]]:
        """What a name, `self.method` or a name from another file of the project is bound to."""
        if dotted := module.resolve(node):
            file, names = self._project.locate(module.path, dotted) or ("", [])
            home = self._project.module(file) if len(names) == 1 and self.has_clue(file) else None
            return [(home, b) for b in home.flow.at_exit(home.index.top, names[0])] if home else []
        match node:
            case ast.Name():
                return [(module, binding) for binding in module.flow.reaching(node)]
            case ast.Attribute(ast.Name("self"), name):
                classes = (a for a in module.ancestors(node) if isinstance(a, ast.ClassDef))
                scopes = [module.index.scopes[each] for each in classes]
                return [(module, b) for scope in scopes for b in scope.bindings.get(name, [])]
        return []

    def _arguments(self, module: Module, parameter: ast.arg, path: Path) -> Iterator[Supplier]:
        signature = module.parent(parameter)
        assert isinstance(signature, ast.arguments)
        function = module.parent(signature)
        if not isinstance(function, ast.FunctionDef) or parameter not in signature.args:
            return
        position = signature.args.index(parameter)
        for default in signature.defaults[::-1][len(signature.args) - 1 - position :][:1]:
            yield Supplier(module, default, path)
        position -= signature.args[0].arg in ("self", "cls")
        for home in self._users(module, function.name):
            for call in home.calls_by_name.get(function.name, ()):
                targets = self._definitions(home, call.func) if home is module else None
                if targets is None or (module, function) in targets:
                    values = [word.value for word in call.keywords if word.arg == parameter.arg]
                    values += call.args[position : position + 1]
                    yield from (Supplier(home, value, path) for value in values)

    def _users(self, module: Module, name: str) -> Iterator[Module]:
        yield module
        for file in self._project.overall(_callers, self._clue, module.path, name):
            yield from filter(None, [self._project.module(file)])

    def _appended(self, module: Module, name: str, use: ast.AST, path: Path) -> Iterator[Supplier]:
        owner = module.scope_of(use).owner(name)
        for call in module.calls_by_name.get(f"{name}.append", ()):
            if module.scope_of(call).owner(name) is owner:
                yield from (Supplier(module, item, path[1:]) for item in call.args)


def _results(module: Module, definition: ast.AST, path: Path) -> Iterator[Supplier]:
    """What a call returns. The items of a generator or an iterator are what that gives in turn."""
    if isinstance(definition, ast.ClassDef):
        for method in definition.body if path else ():
            if getattr(method, "name", "") in ("__next__", "next"):
                yield from _results(module, method, path[1:])
        return
    for each in module.walk(definition):
        if isinstance(each, ast.Return) and module.function_of(each) is definition:
            yield Supplier(module, each.value or each, path)
        elif path and isinstance(each, ast.Yield) and module.function_of(each) is definition:
            yield Supplier(module, each.value or each, path[1:])


def _is_own_store(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store) and getattr(node.value, "id", "") in ("self", "cls")


def _bound(module: Module, target: ast.AST, path: Path) -> Supplier:
    """What an assignment or a loop gives to `target`."""
    match holder := module.parent(target):
        case ast.Tuple(targets) | ast.List(targets):
            return _bound(module, holder, (targets.index(target), *path))  # type: ignore[arg-type]
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return Supplier(module, value, path)
        case ast.For(iter=whole) | ast.comprehension(iter=whole) if target is holder.target:
            return Supplier(module, whole, (None, *path))
        case ast.AugAssign():
            return Supplier(module, holder, path)
    return Supplier(module, target, path)


def _importer_has_clue(project: Project, clue: Wanted, path: str) -> bool:
    return any(project.mentions(file, clue) for file in importers(project, path))


def _callers(project: Project, clue: Wanted, path: str, name: str) -> list[str]:
    files = [file for file in importers(project, path) if f"{name}(" in project.saved(file)]
    files = [file for file in files if project.mentions(file, clue)]
    if not files:  # As for most names, and compiling a pattern is dear.
        return []
    call = re.compile(rf"{name}\((?<!\w{name}\()(?<!def {name}\()")
    return [file for file in files if mentions(project.saved(file), call)]
