"""Decides whether a call shows what a successor asks for."""

import ast
import math

from migrator.analysis.names.module import Module
from migrator.knowledge.successor import Condition
from migrator.rules.base import File

# Each returns one tensor or operation, and keeps its last name when it is migrated.
_ONE_RESULT = frozenset(
    {"add", "cast", "constant", "identity", "multiply", "no_op", "square", "subtract"}
    | {"ones", "ones_like", "zeros", "zeros_like"}
)


def holds(condition: Condition, file: File, call: ast.Call, bound: dict[str, ast.expr]) -> bool:
    """`bound` has the arguments of `call` by their old names."""
    module = file.module
    match condition:
        case Condition.EAGER:
            return file.runs_eagerly(call)
        case Condition.ONLY_FIRST:
            return set(bound) <= {"condition", "name"}
        case Condition.ONLY_TEXT:
            return len(bound) == 1 and _is_text_or_none(module.value_of(*bound.values()))
        case Condition.SHAPE_IS_FILLED:
            return "shape" not in bound or _fills(bound.get("value"), bound["shape"])
        case Condition.SEVERAL_LOOP_VARIABLES:
            return "loop_vars" in bound and _has_several(module.value_of(bound["loop_vars"]))
        case Condition.PLAIN_BRANCHES:
            return all(_is_plain_branch(module, bound.get(b)) for b in ("true_fn", "false_fn"))


def is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case ast.BinOp(left=text) | ast.Call(func=ast.Attribute(value=text, attr="format")):
            return is_text(text)
    return False


def _fills(value: ast.expr | None, shape: ast.expr) -> bool:
    """Version 1 repeats the last value to fill the shape; version 2 does so for a scalar only."""
    if isinstance(value, ast.Constant | ast.UnaryOp):
        return isinstance(getattr(value, "operand", value), ast.Constant)
    if not isinstance(value, ast.List | ast.Tuple) or not isinstance(shape, ast.List | ast.Tuple):
        return False
    sizes = [getattr(size, "value", None) for size in shape.elts]
    numbers = [size for size in sizes if isinstance(size, int)]
    return len(numbers) == len(sizes) and _count(value) == math.prod(numbers)


def _count(node: ast.expr) -> float:
    """The number of scalars in a literal; NaN if it holds anything else."""
    if isinstance(node, ast.List | ast.Tuple):
        return sum(map(_count, node.elts))
    return 1 if isinstance(getattr(node, "operand", node), ast.Constant) else math.nan


def _has_several(node: ast.expr) -> bool:
    items = node.elts if isinstance(node, ast.List | ast.Tuple) else []
    return sum(not isinstance(item, ast.Starred) for item in items) > 1


def _is_plain_branch(module: Module, branch: ast.expr | None) -> bool:
    """Version 1 unwraps a result that is a list of one."""
    if not isinstance(branch, ast.Lambda):
        return False
    result = branch.body
    if isinstance(result, ast.Call):
        dotted = module.resolve(result.func) or ""
        return dotted.startswith("tensorflow.") and dotted.rpartition(".")[2] in _ONE_RESULT
    if isinstance(result, ast.BinOp):
        return not any(isinstance(x, ast.List | ast.Tuple) for x in (result.left, result.right))
    return isinstance(result, ast.Constant | ast.UnaryOp | ast.Compare) or _has_several(result)


def _is_text_or_none(node: ast.expr) -> bool:
    branches = [node.body, node.orelse] if isinstance(node, ast.IfExp) else [node]
    return any(map(is_text, branches)) and all(
        is_text(each) or (isinstance(each, ast.Constant) and each.value is None)
        for each in branches
    )
