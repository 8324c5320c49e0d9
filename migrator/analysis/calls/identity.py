"""Finds where code may compare or hash a tensor, which TensorFlow 1 did by identity."""

import ast
from collections.abc import Iterator

from migrator.analysis.calls.kinds import BUILDS, STATIC_ATTRIBUTES, is_plain_package
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import is_builtin, source_of
from migrator.analysis.names.scopes import children
from migrator.knowledge.effects import Effect, effect_of

_GIVE_NO_TENSOR = STATIC_ATTRIBUTES | {"name", "run", "eval", "evaluate", "numpy", "keys"}
_PLAIN_BUILTINS = ("len", "range", "int", "float", "bool", "str", "type", "id", "isinstance")


def identity_uses(module: Module, nodes: list[ast.AST]) -> Iterator[ast.AST]:
    """Callers are not followed, so any parameter or attribute may be a tensor."""
    for node in nodes:
        if any(_may_be_tensor(module, each) for each in _compared(module, node)):
            yield node


def _compared(module: Module, node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Compare(left, operators, others):
            sides = [left, *others]
            by_equality = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
            is_equality = any(isinstance(each, by_equality) for each in operators)
            return sides if is_equality and not any(_is_no_number(module, s) for s in sides) else []
        case ast.Dict(keys) | ast.Set(keys):
            return [key for key in keys if key]
        case ast.DictComp(key) | ast.SetComp(key) | ast.Subscript(_, key, ast.Store()):
            return [key]
        case ast.Call(ast.Attribute(attr="index" | "remove" | "count"), [sought]):
            return [sought]
        case ast.Call(callee, given) if is_builtin(module, callee, "set", "frozenset", "hash"):
            return given
    return []


def _is_no_number(module: Module, node: ast.expr) -> bool:
    """Text, None, or a name such as that of a dtype or a mode."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return all(_is_no_number(module, each) for each in node.elts)
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes | None)
    return is_text or (module.resolve(node) or "").startswith(("tensorflow.", "numpy."))


def _may_be_tensor(module: Module, value: ast.AST) -> bool:
    pending, seen = [value], set()
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        named = node.func if isinstance(node, ast.Call) else node
        if dotted := module.resolve(named):
            root = dotted.partition(".")[0]
            if not is_plain_package(root) and effect_of(dotted) & (BUILDS | Effect.UNKNOWN):
                return True
        elif isinstance(named, ast.Attribute):
            if getattr(named.value, "id", "") == "self" and named.attr != "evaluate":
                return True
            pending += [] if named.attr in _GIVE_NO_TENSOR else [named.value]
        elif isinstance(node, ast.Name):
            bindings = module.flow.reaching(node)
            if not all(isinstance(each, ast.Name) for each in bindings):
                return True
            pending += filter(None, (source_of(module, each) for each in bindings))
        elif not is_builtin(module, named, *_PLAIN_BUILTINS):
            pending += [node.value] if isinstance(node, ast.Subscript) else children(node)
    return False
