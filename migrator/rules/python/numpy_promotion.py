"""Arithmetic that NumPy 2 does in another dtype."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from migrator.analysis.arrays import promotion
from migrator.analysis.arrays.promotion import Promotion
from migrator.analysis.flow.numbers import Numbers
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import makers_of
from migrator.knowledge import array_makers as makers
from migrator.model.support import HELPER_PREFIX
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.rules.python.numpy_scope import ran_on_numpy_1
from migrator.source.edits import Edit, Part, Symbol, replace
from migrator.source.source import Span

_ORDERING = ("assertGreater", "assertGreaterEqual", "assertLess", "assertLessEqual")
_COMPARING = (*_ORDERING, "assertEqual", "assertNotEqual", "assertAllEqual")
_PROMOTING = {
    f"numpy.{name}" for name in ("add", "maximum", "minimum", "multiply", "subtract", "where")
}
_APPROXIMATE = re.compile(r"assert(All|Array|NDArray)?(Close|Near)\w*|assert_allclose|allclose")
_LARGE_NUMBER = re.compile(r"(?<![\d.])\d{5}|(\*\*|<<) ?3[01]\b|iinfo|int32\.max")
_GETS_ARRAYS = (
    "numpy",
    "imread",
    "load_data",
    "read_data",
    re.compile(r"\.(run|eval|evaluate|predict\w*)\("),
)


class NumpyPromotion(Rule):
    name = "numpy-promotion"
    summary = "Keeps the dtype that NumPy 1 gave to arithmetic on small integers and short floats."
    why_safe = (
        "The helper picks the dtype as NumPy 1 did, from the operands as they are when it runs, "
        "and leaves any operation alone that is not between NumPy values and numbers."
    )
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import tensorflow as tf


def classes(sess, png):
    return sess.run(tf.image.decode_png(png)).max() + 1
"""
    after = f"""\
import functools
import operator

import numpy as np
import tensorflow as tf


{example_of("promoted")}

def classes(sess, png):
    return _tf1_promoted(sess.run(tf.image.decode_png(png)).max()) + 1
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, numbers = file.module, file.numbers
        sees_arrays = file.source.mentions(_GETS_ARRAYS) or numbers.origins.may_be_given(
            module.path
        )
        if not sees_arrays or not ran_on_numpy_1(file):
            return
        operations: list[ast.BinOp | ast.AugAssign] = [*module.nodes(ast.BinOp)]
        for node in [*operations, *module.nodes(ast.AugAssign)]:
            if (operand := _operand(numbers, module, node)) and _shows(file, numbers, node):
                yield _wrap(file, helper("promoted"), operand)
        for call in module.calls_by_name.get("sum", ()):
            match call:
                case ast.Call(ast.Name("sum") as name, [items, *_]):
                    is_builtin = not module.resolve(name) and not module.flow.reaching(name)
                    if is_builtin and promotion.wraps_in_sum(numbers, module, items):
                        yield Rewrite.of(replace(file.source, name, helper("sum")))
        for literal in _ties(numbers, module):
            yield _wrap(file, Symbol("numpy", "float64", literal), literal)
        for literal, array in _beside_arrays(module):
            if wider := promotion.dtype_to_hold(numbers, module, literal, array):
                yield _wrap(file, Symbol("numpy", wider, literal), literal)
        for statement in module.nodes(ast.Assign):
            match statement:
                case ast.Assign([ast.Subscript(array)], value):
                    is_too_large = promotion.dtype_to_hold(numbers, module, value, array)
                    if is_too_large or _fills_with_nan(numbers, module, statement):
                        yield _wrap(file, Symbol("numpy", "array", value), value)
        for values, dtype in _conversions(module):
            if promotion.is_out_of_range(module, values, dtype):
                yield _wrap(file, Symbol("numpy", "array", values), values)


def _fills_with_nan(numbers: Numbers, module: Module, statement: ast.Assign) -> bool:
    """NaN was cast to fill a slice of integers, and now raises unless it comes as an array."""
    match statement:
        case ast.Assign([ast.Subscript(array, ast.Slice())], value):
            if module.resolve(value) not in ("numpy.nan", "numpy.inf"):
                return False
            dtypes = {number.dtype for number in numbers.of(module, array)}
            is_copy = any(name.endswith("_like") for name in makers_of(module, array))
            return any("int" in dtype for dtype in dtypes) or (is_copy and not any(dtypes))
    return False


def _wrap(file: File, function: Part, node: ast.expr) -> Rewrite:
    span = file.source.span(node)
    is_operand = isinstance(file.module.parent(node), ast.BinOp | ast.AugAssign)
    text = file.source.text
    # Its own brackets serve for the call.
    has_brackets = is_operand and text[span.start - 1] + text[span.end : span.end + 1] == "()"
    if has_brackets and not text[span.start - 2].isalnum():
        return Rewrite.of(Edit(Span(span.start - 1, span.end + 1), [function, "(", span, ")"]))
    return Rewrite.of(replace(file.source, node, function, "(", span, ")"))


def _operand(numbers: Numbers, module: Module, node: ast.BinOp | ast.AugAssign) -> ast.expr | None:
    """The operand that can take the operation over: a tensor on the left would not yield it."""
    if isinstance(node, ast.AugAssign):
        # An array is changed in place, and keeps its dtype on either NumPy.
        ranks = {number.rank for number in numbers.operand(module, node.target)}
        sides = [node.value] if ranks == {0} else []
    elif isinstance(node.left, ast.Constant):
        sides = [] if isinstance(node.left.value, str | bytes) else [node.right]
    else:
        sides = [node.left, node.right]
    callees = [getattr(side.func, "id", "") for side in sides if isinstance(side, ast.Call)]
    is_done = f"{HELPER_PREFIX}promoted" in callees
    return sides[0] if sides and not is_done and not isinstance(node.op, ast.MatMult) else None


def _shows(file: File, numbers: Numbers, node: ast.BinOp | ast.AugAssign) -> bool:
    """Lost precision shows to a test without a tolerance, and to JSON, which takes no float32."""
    change = promotion.change_in(numbers, file.module, node)
    if change is Promotion.RANGE:
        function = file.module.function_of(node) or file.module.flow.statement_of(node)
        return bool(_LARGE_NUMBER.search(file.source.code(function)))
    if change is Promotion.WIDTH:
        user = file.module.parent(node)
        method = getattr(user.func, "attr", "") if isinstance(user, ast.Call) else ""
        return not isinstance(user, ast.Compare) and method not in _COMPARING
    if change is not Promotion.PRECISION:
        return change is Promotion.RESULT
    calls = (each.func for each in file.module.ancestors(node) if isinstance(each, ast.Call))
    is_tolerated = any(_APPROXIMATE.fullmatch(getattr(callee, "attr", "")) for callee in calls)
    is_observed = file.modes.suite.is_for_testing or file.module.attributes("dump", "dumps")
    return bool(is_observed) and not is_tolerated


def _ties(numbers: Numbers, module: Module) -> Iterator[ast.expr]:
    """Floats that are compared with a short float which may have been made from the same number.

    Rounding decides a comparison only there, so the number has to stand in the file twice.
    """
    pairs = [
        pair
        for node in module.nodes(ast.Compare)
        for pair in zip([node.left, *node.comparators], node.comparators, strict=False)
    ]
    calls = module.method_calls(*_ORDERING, "assertNotEqual")
    pairs += [(call.args[0], call.args[1]) for call, _ in calls if len(call.args) > 1]
    uses = Counter(node.value for node in module.nodes(ast.Constant) if type(node.value) is float)
    for left, right in pairs if uses else ():
        for literal, other in ((left, right), (right, left)):
            value = abs(promotion.constant_of(module, literal) or 0)
            is_repeated = uses[value] > 1 or isinstance(literal, ast.Name)
            if is_repeated and promotion.is_rounded_beside(numbers, module, literal, other):
                yield literal


def _beside_arrays(module: Module) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each argument of a function that promotes its arguments, with each other one."""
    for reference in module.references:
        call = module.call_of(reference.node) if reference.dotted in _PROMOTING else None
        yield from permutations(call.args[-2:] if call else [], 2)


def _conversions(module: Module) -> Iterator[tuple[ast.expr, str]]:
    """What is given to `np.uint8` and its kin, or to `np.array` with such a dtype."""
    for reference in module.references:
        root, _, name = reference.dotted.partition(".")
        if root != "numpy" or name not in makers.DTYPES:
            continue
        holder = module.parent(reference.node)
        call = module.parent(holder) if isinstance(holder, ast.keyword) else holder
        if isinstance(call, ast.Call) and call.args:
            callee = module.resolve(call.func)
            if callee in (reference.dotted, "numpy.array", "numpy.asarray"):
                yield call.args[0], name
