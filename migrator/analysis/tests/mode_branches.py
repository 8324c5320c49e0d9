"""Finds the branches by which a test written for both modes asks which one it runs in."""

import ast

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function


class ModeBranch(Struct, eq=False):
    statement: ast.If
    eager: list[ast.stmt]
    graph: list[ast.stmt]


def mode_branches(module: Module, function: Function) -> list[ModeBranch]:
    """Those of the function's own body. One in a nested function may be traced."""
    found = []
    for node in module.walk(function):
        if isinstance(node, ast.If) and module.function_of(node) is function:
            match node.test:
                case ast.UnaryOp(ast.Not(), asked) if _asks(module, asked):
                    found.append(ModeBranch(node, node.orelse, node.body))
                case asked if _asks(module, asked):
                    found.append(ModeBranch(node, node.body, node.orelse))
    return found


def _asks(module: Module, test: ast.expr) -> bool:
    name = callee_name(module, test) if isinstance(test, ast.Call) else ""
    return name.startswith("tensorflow.") and name.endswith(
        (".executing_eagerly", ".in_eager_mode")
    )
