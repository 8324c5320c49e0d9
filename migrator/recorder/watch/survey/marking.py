"""Rewrites a module, so that each statement and each expression in it reports to the survey."""

from __future__ import annotations

import ast
from typing import Any

HOOKS = "@survey"  # Not an identifier, so no name of the user's can collide with it.
_NOTED = (ast.Name, ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp)
_DISPLAYS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)
_LEFT_OUT = ("annotation", "returns", "pattern", "decorator_list")


class Marker(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, path: str) -> None:
        self._keys = {node: f"{path}:{number}" for number, node in enumerate(ast.walk(tree))}

    def _hook(self, name: str, node: ast.AST, *arguments: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
        call = ast.Call(function, [ast.Constant(self._keys[node]), *arguments], [])
        return ast.copy_location(call, node)

    def visit(self, node: ast.AST) -> Any:
        inside = [self._keys[each] for each in _calling_statements(node)]
        spared = {name: getattr(node, name) for name in _LEFT_OUT if hasattr(node, name)}
        for name in spared:
            setattr(node, name, None)
        self.generic_visit(node)
        vars(node).update(spared)
        if isinstance(node, ast.stmt):
            return self._statement(node, inside)
        if isinstance(node, ast.Call):
            return self._hook("called", node, self._hook("calling", node), node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, (*_NOTED, *_DISPLAYS)) and is_read and not _has_slices(node):
            return self._hook("noted", node, node)
        return node

    def _statement(self, node: ast.stmt, inside: list[str]) -> Any:
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_text or getattr(node, "module", "") == "__future__":
            return node
        listed = ast.Constant(tuple(inside))  # type: ignore[arg-type]
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            node.decorator_list.append(self._hook("defining", node))
        elif isinstance(node, ast.For):
            node.iter = self._hook("rounds", node, node.iter, listed)
        elif isinstance(node, ast.While):
            rounds = self._hook("rounds_while", node, _as_function(node.test), listed)
            if not node.orelse and "NamedExpr" not in ast.dump(node.test):
                loop = ast.For(ast.Name("@round", ast.Store()), rounds, node.body, [])
                return [self._reached(node), ast.copy_location(loop, node)]
        return [self._reached(node), node]

    def _reached(self, node: ast.stmt) -> ast.stmt:
        return ast.copy_location(ast.Expr(self._hook("reached", node)), node)


def _as_function(test: ast.expr) -> ast.expr:
    function: Any = ast.parse("lambda: 0", mode="eval").body
    function.body = test
    return function  # type: ignore[no-any-return]


def _has_slices(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Slice) for each in getattr(node, "elts", ()))


def _calling_statements(node: ast.AST) -> list[ast.stmt]:
    inside = ast.walk(node) if isinstance(node, (ast.For, ast.While)) else ()
    simple = (each for each in inside if isinstance(each, (ast.Assign, ast.Expr)))
    return [each for each in simple if any(isinstance(n, ast.Call) for n in ast.walk(each))]
