"""Reads what a pytest fixture declares, and which fixtures a piece of code asks for."""

import ast
from collections.abc import Iterable

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function

ANY_FIXTURE = "*"  # Stands for a name that is computed.
REQUEST = "request"
_DECORATORS = ("pytest.fixture", "pytest.yield_fixture", "pytest_asyncio.fixture")


class FixtureOptions(Struct, frozen=True):
    name: str  # By which tests ask for it.
    is_autouse: bool
    is_per_test: bool
    requests: tuple[str, ...]


def fixture_decorator(module: Module, function: Function) -> ast.expr | None:
    decorators = function.decorator_list
    return next((each for each in decorators if callee_name(module, each) in _DECORATORS), None)


def declared_by(module: Module, node: ast.AST) -> FixtureOptions | None:
    if not isinstance(node, Function) or not (decorator := fixture_decorator(module, node)):
        return None
    given = dict(zip(("scope", "params", "autouse"), getattr(decorator, "args", ()), strict=False))
    given |= {word.arg: word.value for word in getattr(decorator, "keywords", ())}

    def option(name: str, default: object) -> object:
        if name not in given:
            return ANY_FIXTURE if None in given else default
        value = module.value_of(given[name])
        return value.value if isinstance(value, ast.Constant) else ANY_FIXTURE

    return FixtureOptions(
        str(option("name", None) or node.name),
        bool(option("autouse", False)),
        option("scope", "function") == "function",
        (*(each.arg for each in asking_parameters(module, node)), *asked_late(module, node)),
    )


def asking_parameters(module: Module, function: Function) -> list[ast.arg]:
    """pytest fills those that have no default."""
    signature = function.args
    positional = [*signature.posonlyargs, *signature.args]
    is_static = any(getattr(each, "id", "") == "staticmethod" for each in function.decorator_list)
    is_bound = isinstance(module.scope_of(function).node, ast.ClassDef) and not is_static
    keywords = zip(signature.kwonlyargs, signature.kw_defaults, strict=True)
    return [
        *positional[is_bound : len(positional) - len(signature.defaults)],
        *(each for each, default in keywords if default is None),
    ]


def asked_late(module: Module, function: Function) -> list[str]:
    """Through `request`, which can give any fixture to the code that it is handed to."""
    found = []
    for use in module.names(REQUEST):
        if function in module.ancestors(use) and isinstance(use.ctx, ast.Load):
            member = module.parent(use)
            if not isinstance(member, ast.Attribute):
                found.append(ANY_FIXTURE)
            elif member.attr in ("getfixturevalue", "getfuncargvalue"):
                found += names_in(module, getattr(module.call_of(member), "args", None) or [member])
    return found if any(each.arg == REQUEST for each in asking_parameters(module, function)) else []


def is_usefixtures(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "usefixtures"


def marked_in(module: Module, code: Iterable[ast.AST]) -> list[str]:
    """The fixtures that any `usefixtures` in this code names."""
    nodes = (node for part in code for node in module.walk(part))
    marks = (node for node in nodes if isinstance(node, ast.Call) and is_usefixtures(node))
    return [name for mark in marks for name in names_in(module, mark.args)]


def names_in(module: Module, arguments: Iterable[ast.expr]) -> list[str]:
    values = map(module.value_of, arguments)
    return [str(each.value) if isinstance(each, ast.Constant) else ANY_FIXTURE for each in values]
