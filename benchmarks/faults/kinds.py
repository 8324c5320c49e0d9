"""The faults that can be planted in a function, as replacements of parts of its syntax tree."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

_OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult}
_COMPARISONS = {ast.Lt: ast.GtE, ast.LtE: ast.Lt, ast.Gt: ast.LtE, ast.GtE: ast.Gt}
_AXIS_KEYWORDS = ("axis", "reduction_indices", "dim", "squeeze_dims")
_LOOKALIKES = [
    ("reduce_sum", "reduce_mean"),
    ("reduce_max", "reduce_min"),
    ("reduce_any", "reduce_all"),
    ("maximum", "minimum"),
    ("argmax", "argmin"),
    ("greater", "less"),
    ("greater_equal", "less_equal"),
    ("equal", "not_equal"),
    ("logical_and", "logical_or"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("multiply", "add"),
    ("square", "abs"),
    ("sqrt", "exp"),
]
_FUNCTIONS = {**dict(_LOOKALIKES), **{second: first for first, second in _LOOKALIKES}}


@dataclass(frozen=True)
class Edit:
    kind: str
    token: str  # Equal for the same edit of a statement and of its migration.
    part: object  # A node, or a block.
    replacement: object
    shown: str
    tensor: str = ""  # What has to hold a tensor for this to do anything, as the trace names it.


# By the name of the function in plugin/tensor_faults.py.
OF_TENSORS = {
    "wrong value": "change_value",
    "wrong dtype": "change_dtype",
    "extra axis": "add_axis",
    "transposed": "transpose",
    "cut gradient": "cut_gradient",
    "Python branches on a tensor": "branch_on",
    "lost static shape": "lose_shape",
    "shape read as known": "read_shape",
}
NEEDS_AN_UNKNOWN_SHAPE = "shape read as known"
GRAPH_ONLY = ("Python branches on a tensor", "lost static shape", NEEDS_AN_UNKNOWN_SHAPE)


def _changed(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _wrong_operator(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in _OPERATORS:
        yield type(node.op).__name__, _changed(node, op=_OPERATORS[type(node.op)]())
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in _COMPARISONS:
        ops = [_COMPARISONS[type(node.ops[0])](), *node.ops[1:]]
        yield type(node.ops[0]).__name__, _changed(node, ops=ops)


def _wrong_constant(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        value = not node.value if isinstance(node.value, bool) else node.value + 1
        yield repr(node.value), ast.Constant(value)


def _wrong_axis(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.keyword) and node.arg in _AXIS_KEYWORDS:
        axis = ast.unparse(node.value)
        yield axis, _changed(node, value=ast.Constant(1 if axis in ("0", "[0]") else 0))


def _wrong_function(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.Attribute) and node.attr in _FUNCTIONS:
        yield node.attr, _changed(node, attr=_FUNCTIONS[node.attr])


def _dropped_check(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.Raise | ast.Assert):
        yield "", ast.Pass()


_OF_SYNTAX: dict[str, Callable[[ast.AST], Iterator[tuple[str, ast.AST]]]] = {
    "wrong operator": _wrong_operator,
    "wrong constant": _wrong_constant,
    "wrong axis": _wrong_axis,
    "wrong function": _wrong_function,
    "dropped check": _dropped_check,
}
KINDS = (*_OF_SYNTAX, *OF_TENSORS)


def edits_of(step: ast.AST) -> Iterator[Edit]:
    """Of a simple statement, or of the condition of a branch or loop."""
    for node in _in_order(step):
        for kind, damage in _OF_SYNTAX.items():
            for token, replacement in damage(node):
                shown = f"`{ast.unparse(node)}` became `{ast.unparse(replacement)}`"
                yield Edit(kind, token, node, replacement, shown)
    if isinstance(step, ast.Assign | ast.Return) and step.value is not None:
        name = "return" if isinstance(step, ast.Return) else ast.unparse(step.targets[0])
        for kind in OF_TENSORS:
            shown = "in the result" if name == "return" else f"in `{name}`"
            yield Edit(kind, "", step.value, _passed_through(kind, step.value), shown, name)


def edits_of_parameters(function: ast.FunctionDef) -> Iterator[Edit]:
    for name in (each.arg for each in (*function.args.args, *function.args.kwonlyargs)):
        for kind in OF_TENSORS:
            first = ast.Assign([ast.Name(name)], _passed_through(kind, ast.Name(name)), lineno=0)
            shown = f"in the argument `{name}`"
            yield Edit(kind, name, function.body, [first, *function.body], shown, f"given {name}")


def _passed_through(kind: str, value: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name("tensor_faults_"), OF_TENSORS[kind]), [value], [])


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _in_order(child)
