"""Which statements of a fixture or hook are there only to give tests a graph or a session.

A handle is a name or a field of `self` that holds one of those.
"""

import ast
from collections.abc import Iterable

from msgspec import Struct, field

from migrator.analysis.calls.call_graph import CallGraph
from migrator.analysis.calls.declared_fixtures import REQUEST
from migrator.analysis.calls.lineage import Definition
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name, is_builtin, name_of
from migrator.analysis.names.scopes import Function
from migrator.knowledge.effects import Effect, effect_of, public_name

SESSIONS = ("Session", "InteractiveSession")
TEST_CASE = "test.TestCase"
_OPENERS = (*SESSIONS, "Graph", "get_default_graph", "get_default_session", TEST_CASE)
_RESETS = ("reset_default_graph", "keras.backend.clear_session")
_SEEDS = ("set_random_seed", "random.set_random_seed", "random.set_seed")
_METHODS = ("as_default", "close", "__enter__", "__exit__", "test_session", "cached_session")
_LOGS = ("debug", "info")
_DOES_MORE = (ast.Assert, ast.Raise, ast.Global, ast.Import, ast.ImportFrom, ast.Subscript)


class Scaffold(Struct):
    """The statements at the top of a function's body, by what they are for."""

    statements: list[ast.stmt] = field(default_factory=list)
    rest: list[ast.stmt] = field(default_factory=list)  # These do something else.
    chained: list[ast.stmt] = field(default_factory=list)  # They call the hook of a base.
    opens: bool = False  # It has a graph or a session, and does not just reset the default one.
    gives: bool = False  # It hands one to the test.
    seeds: bool = False
    fields: set[str] = field(default_factory=set)


class ScaffoldReader:
    """`handles` are those that it has from elsewhere, as `name` or `self.name`."""

    def __init__(
        self, module: Module, reach: CallGraph, function: Function, handles: Iterable[str]
    ) -> None:
        self._module, self._reach, self._function = module, reach, function
        self._handles = set(handles)
        self._seen: set[str] = set()  # Of "opens", "resets", "gives" and "seeds".

    def read(self) -> Scaffold:
        found, seen = Scaffold(), set[str]()
        seeds = []
        for statement in self._function.body:
            self._seen, before = set(), set(self._handles)
            if self._is_chained(statement):
                found.chained.append(statement)
            elif not self._serves(statement):
                self._handles = before
                found.rest.append(statement)
            elif self._seen == {"seeds"}:
                seeds.append(statement)
            elif self._seen:
                seen |= self._seen
                found.statements.append(statement)
        found.opens, found.gives = "opens" in seen, "gives" in seen
        # A seed goes with the session for which it is set, if that is all there is.
        goes = found.opens and not found.rest
        (found.statements if goes else found.rest).extend(seeds)
        found.seeds = "seeds" in seen or bool(goes and seeds)
        found.fields = {each for each in self._handles if "." in each}
        return found

    def _is_chained(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(attr=name))):
                return name == self._function.name
        return False

    def _serves(self, statement: ast.stmt) -> bool:
        """Whether it does nothing that a test without a graph would miss."""
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant() | ast.Yield(None)) | ast.Return(None):
                return True
            case ast.Expr(ast.Yield(ast.expr() as value)) | ast.Return(ast.expr() as value):
                return self._is_handle(value) and self._note("gives")
            case ast.Expr(ast.Call() as call):
                return self._is_harmless(call) or self._is_handle(call)
            case ast.Assign([target], ast.Constant(None)) | ast.Delete([target]):
                return self._is_handle(target)
            case ast.Assign([target], value):
                return self._is_handle(value) and self._bind(target)
            case ast.With(items, body):
                return all(
                    self._is_handle(item.context_expr) and self._bind(item.optional_vars)
                    for item in items
                ) and self._all_serve(body)
            case ast.Try(body, [], [], last):
                return self._all_serve([*body, *last])
            case ast.If(test, body, otherwise):
                return self._asks(test) and self._all_serve([*body, *otherwise])
            case ast.FunctionDef(name, ast.arguments(args=[]), body, []):
                self._handles.add(name)
                return self._all_serve(body) and bool(self._seen)
        return False

    def _all_serve(self, block: list[ast.stmt]) -> bool:
        return all(map(self._serves, block))

    def _note(self, what: str) -> bool:
        self._seen.add(what)
        return True

    def _bind(self, target: ast.expr | None) -> bool:
        name = handle_name(target) if target else None
        is_global = ast.Global in map(type, self._module.walk(self._function))
        self._handles.update([name] if name else [])
        return target is None or (name is not None and not is_global)

    def _asks(self, test: ast.expr) -> bool:
        """Whether there is a session, or a graph at all."""
        match test:
            case ast.UnaryOp(ast.Not(), inner) | ast.Compare(inner, _, [ast.Constant(None)]):
                return self._asks(inner)
        return self._name(test) == "executing_eagerly" or self._is_handle(test)

    def _name(self, node: ast.expr) -> str:
        return public_name(callee_name(self._module, node)) or ""

    def _is_harmless(self, call: ast.Call) -> bool:
        module, name = self._module, self._name(call)
        if name in _RESETS:
            return self._note("resets")
        if name in _SEEDS:
            return not isinstance(call.args[0] if call.args else call, ast.Call) and self._note(
                "seeds"
            )
        match call:
            case ast.Call(ast.Attribute(ast.Name(owner), "addfinalizer"), [last]) if (
                owner == REQUEST
            ):
                if isinstance(last, ast.Lambda):
                    return self._serves(ast.Expr(last.body))
                if isinstance(last, ast.Name) and last.id in self._handles:
                    return self._note("resets")  # Its definition has said what it does.
                return (
                    self._note("resets") if self._name(last) in _RESETS else self._is_handle(last)
                )
            case ast.Call(ast.Attribute(owner, "run"), [ast.Call(maker, [], [])], []):
                is_initializer = effect_of(callee_name(module, maker)) is Effect.INITIALIZER
                return bool(self._name(maker)) and is_initializer and self._is_handle(owner)
            case ast.Call(callee, [] | [ast.Constant()], []):
                is_log = getattr(callee, "attr", "") in _LOGS
                is_log &= "log" in module.source.code(callee).lower()
                return (
                    is_log
                    or is_builtin(module, callee, "print")
                    or module.resolve(callee) == "gc.collect"
                )
        return False

    def _is_handle(self, node: ast.expr) -> bool:
        if handle_name(node) in self._handles:
            return self._note("opens")
        match node:
            case ast.Attribute(owner, "graph" | "close"):
                return self._is_handle(owner)
            case ast.Call(callee, arguments, words):
                given = [*arguments, *(word.value for word in words if word.arg == "graph")]
                if len(given) < len(arguments) + len(words) or not all(
                    (isinstance(each, ast.Constant) and not each.value) or self._is_handle(each)
                    for each in given
                ):
                    return False
                if self._name(callee) in _OPENERS or (not given and self._only_opens(callee)):
                    return self._note("opens")
                is_method = isinstance(callee, ast.Attribute) and callee.attr in _METHODS
                return is_method and self._is_handle(callee.value)  # type: ignore[attr-defined]
        return False

    def _only_opens(self, callee: ast.expr) -> bool:
        """Whether it is a function or class of the project that opens a session, and no more."""
        name = name_of(self._module, callee)
        found, rest = self._reach.look_up(self._module.path, name) if name else (None, ())
        if not isinstance(found, Definition) or rest:
            return False
        module = self._module if found.path == self._module.path else None
        if (module := module or self._reach.project.module(found.path)) is None:
            return False
        code = module.index.top.bindings[found.name][-1]
        nodes = module.walk(code) if isinstance(code, ast.FunctionDef | ast.ClassDef) else []
        names = {public_name(callee_name(module, n)) for n in nodes if isinstance(n, ast.Call)}
        return not names.isdisjoint(SESSIONS) and all(_fits_an_opener(module, n) for n in nodes)


def _fits_an_opener(module: Module, node: ast.AST) -> bool:
    match node:
        case ast.Call(callee):
            is_known = public_name(callee_name(module, callee)) in (*_OPENERS, *_RESETS)
            return is_known or getattr(callee, "attr", "") in _METHODS
        case ast.keyword(name):
            return name in ("graph", None)
        case ast.Attribute(ctx=ast.Store()):
            return handle_name(node) is not None
        case ast.Name() if name := name_of(module, node):
            return name.partition(".")[0] in ("tensorflow", "contextlib")
    return not isinstance(node, _DOES_MORE)


def handle_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self" | "cls"), name):
            return f"self.{name}"
    return None
