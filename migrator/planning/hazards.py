"""Uses of tensors that are legal in both modes, and mean something else in each."""

import ast
import math
import re
from collections.abc import Iterator

from migrator.analysis.effects.kinds import BUILDS
from migrator.analysis.names.references import callee_name
from migrator.analysis.tensors.expectations import expected_error, is_op_error
from migrator.analysis.tensors.values import EVALUATING, Values
from migrator.planning.causes import Cause
from migrator.syntax.calls import bind
from migrator.tables.effects import Effect

Hazard = tuple[ast.AST, Cause]
_IDENTITY = ("assertNot", "assertIs", "assertIn", "assertFalse", "assertCountEqual", "assertItems")
_PARTIAL_SHAPES = ("is_compatible_with", "is_fully_defined", "assert_is_fully_defined")
_TEXT = ("str", "repr", "hash", "id", "type", "isinstance", "set", "print", "format")
# How a graph words a wrong shape. An eager op raises `InvalidArgumentError` instead.
_SHAPE_INFERENCE = re.compile(
    r"Dimensions? (size |\S+ in both shapes )?must be|Shapes? must be|Negative dimension"
    r"|Cannot reshape|evenly divisible|input shapes:|out of bounds|Invalid reduction"
)


def hazards(values: Values) -> Iterator[Hazard]:
    for node in values.nodes:
        if isinstance(node, ast.Attribute) and _asks_how_much_is_known(values, node):
            yield node, Cause.STATIC_SHAPE
        elif isinstance(node, ast.Set | ast.SetComp | ast.FormattedValue) and values.is_graph(node):
            yield node, Cause.INSPECTS_TENSOR
        elif isinstance(node, ast.Dict | ast.DictComp):
            keys = node.keys if isinstance(node, ast.Dict) else [node.key]
            if any(key and values.is_graph(key) for key in keys) and not _is_feed(values, node):
                yield node, Cause.COMPARES_TENSORS
        elif isinstance(node, ast.Call):
            yield from _call_hazards(values, node)
        elif isinstance(node, ast.Assert) and _expects_unknown(values, node):
            yield node, Cause.STATIC_SHAPE
        elif isinstance(node, ast.Try) and any(_builds(values, s) for s in node.body):
            if not all(is_op_error(values, handler.type) for handler in node.handlers):
                yield node, Cause.BUILD_ERROR
        elif isinstance(node, ast.Global | ast.Nonlocal | ast.Yield | ast.ClassDef | ast.Await):
            yield node, Cause.PYTHON_CONSTRUCT


def _asks_how_much_is_known(values: Values, node: ast.Attribute) -> bool:
    """Where a size depends on the data, only eager execution knows it."""
    shape = values.module.value_of(node.value)
    shape = shape.func if isinstance(shape, ast.Call) else shape
    is_dtype = getattr(shape, "attr", "").endswith("dtype")
    return node.attr in _PARTIAL_SHAPES and values.reads_static_shape and not is_dtype


def _is_feed(values: Values, node: ast.expr) -> bool:
    return any(run.feed and values.module.value_of(run.feed) is node for run in values.runs)


def _builds(values: Values, node: ast.AST) -> bool:
    return any(
        isinstance(part, ast.expr)
        and (values.is_graph(part) or values.effect(part) & BUILDS)
        and not isinstance(values.module.parent(part), ast.Attribute)
        for part in values.module.walk(node)
    )


def _call_hazards(values: Values, call: ast.Call) -> Iterator[Hazard]:
    method = values.own_method(call)
    tensors = [argument for argument in call.args if values.is_graph(argument)]
    if expected := expected_error(values, call):
        item = values.module.parent(call)
        guarded = values.module.parent(item) if isinstance(item, ast.withitem) else call
        if guarded and _is_own_validation(values, call, guarded, expected):
            return
        if guarded and _builds(values, guarded) and not is_op_error(values, expected):
            yield call, Cause.BUILD_ERROR
    elif method.startswith("assert"):
        by_identity = method.startswith(_IDENTITY) or len(tensors) > 1
        if tensors and by_identity and not method.startswith(EVALUATING):
            yield call, Cause.INSPECTS_TENSOR
        elif _expects_unknown(values, call):
            yield call, Cause.STATIC_SHAPE
    elif values.tensorflow_name(call) == "constant" and _fills_shape(values, call):
        yield call, Cause.FILLED_CONSTANT
    elif (tensors and getattr(call.func, "id", "") in _TEXT) or (
        tensors and callee_name(values.module, call).startswith("numpy.")
    ):
        yield call, Cause.INSPECTS_TENSOR


def _is_own_validation(
    values: Values, assertion: ast.Call, guarded: ast.AST, expected: ast.expr
) -> bool:
    """Whether the block is one call of project code that raises such a `ValueError` itself."""
    body = guarded.body if isinstance(guarded, ast.With) else []
    call = getattr(body[0], "value", None) if len(body) == 1 else None
    if getattr(expected, "id", "") != "ValueError" or not isinstance(call, ast.Call):
        return False
    if _SHAPE_INFERENCE.search(values.module.source.code(assertion)):
        return False
    # An assertion op that is sure to fail raises `ValueError` too, but only in a graph.
    effects = values.callee_effects(call.func)
    if Effect.CHECK in values.direct_effects(call.func):
        return False
    # A graph builds both branches of a `cond`, and the body of a loop that is never entered.
    return Effect.VALIDATES in effects and Effect.CONTROL not in effects


def _fills_shape(values: Values, call: ast.Call) -> bool:
    arguments = bind(call, ("value", "dtype", "shape", "name", "verify_shape")) or {}
    if "shape" not in arguments or "value" not in arguments:
        return False
    value, shape = (values.module.value_of(arguments[name]) for name in ("value", "shape"))
    sizes = [getattr(size, "value", None) for size in getattr(shape, "elts", [None])]
    if not isinstance(value, ast.List) or not all(isinstance(size, int) for size in sizes):
        return False
    given = sum(isinstance(part, ast.Constant) for part in values.module.walk(value))
    return 1 < given < math.prod(sizes)  # type: ignore[arg-type]


def _expects_unknown(values: Values, assertion: ast.Call | ast.Assert) -> bool:
    """Whether an assertion may be about a size that a graph leaves unknown."""
    module = values.module
    operands = assertion.args if isinstance(assertion, ast.Call) else [assertion.test]
    nodes = [node for operand in operands for node in module.walk(module.value_of(operand))]
    return values.reads_static_shape and (
        values.own_method(assertion) in ("assertIsNone", "assertFalse")
        or any(
            isinstance(node, ast.Constant) and (node.value is None or "?" in str(node.value))
            for node in nodes
        )
    )
