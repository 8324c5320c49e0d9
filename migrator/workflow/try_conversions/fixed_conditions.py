"""Tells whether a condition in a test may come out otherwise on another machine or another day."""

import ast
import re
from collections.abc import Iterator, Mapping, Set

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import is_builtin, source_of
from migrator.analysis.names.scopes import Function, children

Place = tuple[int, int]  # A line and a column, as the recorder's marks give them.
Ran = Mapping[Module, Set[Place]]
_Part = tuple[Module, ast.AST]

_FIXED = re.compile(
    r"(numpy|math|itertools|functools|operator|collections|copy|re|string|six|builtins)\b"
    r"|absl\.testing\.parameterized|pytest\.(mark|param)"
    r"|tensorflow\b(?!.*(?i:test\b|test_util|config|flags|version|device_lib|pywrap|tf2))"
)


class Surroundings:
    """A value is fixed if it comes from literals alone, by the calls that one test made.

    Anything imported may look at the surroundings, but for NumPy and the like.
    """

    def __init__(self, ran: Ran) -> None:
        self._ran = ran

    def decide(self, module: Module, conditions: list[ast.expr]) -> bool:
        pending: list[_Part] = [(module, each) for each in conditions]
        seen = set()
        while pending:
            module, node = pending.pop()
            if node in seen:
                continue
            seen.add(node)
            if (parts := self._behind(module, node)) is None:
                return True
            pending += parts
        return False

    def _behind(self, module: Module, node: ast.AST) -> list[_Part] | None:
        """What `node` takes its value from; None if that is out of sight."""
        if dotted := module.resolve(node):
            return [] if _FIXED.match(dotted) else None
        if _may_catch_anything(node) or is_builtin(module, node, "open", "input", "eval"):
            return None
        match node:
            case ast.Name(ctx=ast.Load()):
                return [(module, each) for each in module.flow.reaching(node)]
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                return [(module, each) for each in _assigned_from(module, node)]
            case ast.Attribute(ast.Name("self" | "cls"), name):
                return list(self._members(name))
            case ast.arg(name) if name not in ("self", "cls"):
                return self._arguments(module, node)
            case ast.FunctionDef(body=body):
                return [(module, statement) for statement in body]
            case ast.ClassDef():
                return []
        return [(module, child) for child in children(node)]

    def _members(self, name: str) -> Iterator[_Part]:
        for module in self._ran:
            stores = (each for each in module.attributes(name) if type(each.ctx) is ast.Store)
            classes = (module.index.scopes[each] for each in module.nodes(ast.ClassDef))
            members = (each for scope in classes for each in scope.bindings.get(name, []))
            yield from ((module, each) for each in [*stores, *members])

    def _arguments(self, module: Module, parameter: ast.arg) -> list[_Part] | None:
        signature = module.index.parents[parameter]
        function = module.index.parents[signature]
        assert isinstance(signature, ast.arguments)
        defaults = filter(None, [*signature.defaults, *signature.kw_defaults])
        found: list[_Part] = [(module, each) for each in defaults]
        if not isinstance(function, Function):
            return found
        calls = list(self._calls_of(function.name))
        for where, call in calls:
            found += [(where, each) for each in _given(call, signature, parameter)]
        marks = [each for each in function.decorator_list if isinstance(each, ast.Call)]
        found += [(module, part) for mark in marks for part in [*mark.args, *mark.keywords]]
        # What nothing here calls or gives parameters to gets them from a fixture, say.
        return found if calls or marks or module.function_of(function) else None

    def _calls_of(self, name: str) -> Iterator[tuple[Module, ast.Call]]:
        for module, ran in self._ran.items():
            for call in filter(
                None, map(module.call_of, [*module.names(name), *module.attributes(name)])
            ):
                statement = module.flow.statement_of(call)
                if (statement.lineno, statement.col_offset) in ran or not module.function_of(call):
                    yield module, call


def _may_catch_anything(node: ast.AST) -> bool:
    """Any error may come from the machine, but for the end of an iterator."""
    return isinstance(node, ast.Try) and any(
        getattr(handler.type, "id", "") != "StopIteration" for handler in node.handlers
    )


def _assigned_from(module: Module, target: ast.AST) -> Iterator[ast.AST]:
    """The value, and what decides whether it is assigned."""
    yield from filter(None, [source_of(module, target)])
    for holder in module.ancestors(target):
        if isinstance(holder, ast.If):
            yield holder.test
        elif isinstance(holder, ast.withitem):
            yield holder.context_expr
        elif isinstance(holder, ast.Try) and not module.function_of(target):
            yield holder


def _given(call: ast.Call, signature: ast.arguments, parameter: ast.arg) -> list[ast.expr]:
    named = [word.value for word in call.keywords if word.arg in (None, parameter.arg)]
    leading = [*signature.posonlyargs, *signature.args]
    leading = [each for each in leading if each.arg not in ("self", "cls")]
    if parameter not in leading or any(isinstance(each, ast.Starred) for each in call.args):
        return [*call.args, *(word.value for word in call.keywords)]
    return [*call.args[leading.index(parameter) :][:1], *named]
