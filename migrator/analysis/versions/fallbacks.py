"""Tells whether code is reached only where a name exists, or has a fallback for its absence."""

import ast
import re

from migrator.analysis.names.module import Module
from migrator.knowledge import existence

_ABSENCE = {"AttributeError", "ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_ASKS_FOR_VERSION = re.compile(r"(?i)version|(?<![a-z])(?:tf|keras|numpy|np)_?[123](?!\d)")


def expects_absence(module: Module, node: ast.AST) -> bool:
    """Whether `node` is tried, with a fallback for a TensorFlow that lacks it."""
    for parent in module.ancestors(node):
        if isinstance(parent, ast.FunctionDef | ast.Lambda):
            return False
        if (
            isinstance(parent, ast.Try)
            and node in parent.body
            and any(map(_falls_back, parent.handlers))
        ):
            return True
        node = parent
    return False


def _falls_back(handler: ast.ExceptHandler) -> bool:
    names = {getattr(each, "id", "") for each in ast.walk(handler.type)} if handler.type else None
    catches = names is None or not names.isdisjoint(_ABSENCE)
    return catches and not isinstance(handler.body[-1], ast.Raise)


def reached_in(module: Module, node: ast.AST) -> int:
    """The supported releases in which the checks for names around `node` let it run."""
    releases = existence.EVERY
    for test, holds in _conditions(module, node):
        releases &= _may_be(module, test, holds)
    return releases


def depends_on_version(module: Module, node: ast.AST) -> bool:
    code = module.source.code
    tests = (test for test, _ in _conditions(module, node))
    return any(_ASKS_FOR_VERSION.search(f"{code(module.value_of(t))} {code(t)}") for t in tests)


def _conditions(module: Module, node: ast.AST) -> list[tuple[ast.expr, bool]]:
    """Each test on the way to `node`, with the answer that leads there."""
    found = []
    for parent in module.ancestors(node):
        if isinstance(parent, ast.If | ast.IfExp) and node is not parent.test:
            is_first = node in parent.body if isinstance(parent, ast.If) else node is parent.body
            found.append((parent.test, is_first))
        elif isinstance(parent, ast.BoolOp):
            earlier = parent.values[: parent.values.index(node)]  # type: ignore[arg-type]
            found += [(each, isinstance(parent.op, ast.And)) for each in earlier]
        if isinstance(node, ast.stmt):
            block = module.flow.block_of(node)
            found += [
                (each.test, False)
                for each in block[: block.index(node)]
                if isinstance(each, ast.If) and isinstance(each.body[-1], ast.Return | ast.Raise)
            ]
        node = parent
    return found


def _may_be(module: Module, test: ast.expr, holds: bool) -> int:
    """The releases in which `test` can give that answer."""
    match module.value_of(test):
        case ast.UnaryOp(ast.Not(), inner):
            return _may_be(module, inner, not holds)
        case ast.BoolOp(operator, values) if isinstance(operator, ast.And) == holds:
            releases = existence.EVERY
            for each in values:
                releases &= _may_be(module, each, holds)
            return releases
        case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(name))]):
            pass
        case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), ast.Constant()]):
            pass
        case ast.Compare(
            ast.Constant(str(name)),
            [ast.In() | ast.NotIn() as operator],
            [ast.Call(ast.Name("dir" | "vars"), [owner]) | ast.Attribute(owner, "__dict__")],
        ):
            holds = holds == isinstance(operator, ast.In)
        case _:
            return existence.EVERY
    package, *path = (module.resolve(owner) or "").split(".")
    if package not in existence.PACKAGES:
        return existence.EVERY
    there = existence.takeable_in(package, (*path, name))
    return there if holds else existence.EVERY & ~there
