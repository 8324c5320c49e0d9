"""How a recording names the pieces of code that ran."""

from __future__ import annotations

import ast
from typing import Any

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)
COPIED = -1  # In place of a column: AutoGraph ran a copy of the function that starts on the line.


def place_of(node: Any) -> tuple[int, int]:
    """Expressions count their columns downwards, since one may start where its statement does."""
    is_statement = isinstance(node, ast.stmt)
    return node.lineno, node.col_offset if is_statement else COPIED - 1 - node.col_offset


def optional_parts(node: ast.AST) -> list[ast.expr]:
    """The parts of an expression that may not run when it does."""
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, ast.BoolOp):
        return node.values[1:]
    if isinstance(node, ast.Lambda):
        return [node.body]
    if isinstance(node, ast.DictComp):
        return [node.value]
    return [node.elt] if isinstance(node, _COMPREHENSIONS) else []
