"""Finds the operations whose result NumPy 2 gives in another dtype.

NumPy 1 took a Python number for 64 bits wide beside a scalar, and chose by the value of any scalar
beside an array. NumPy 2 keeps the dtype of the NumPy operand, and never looks at a value.
"""

import ast
import operator
import struct
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from migrator.analysis.flow.numbers import Library, Number, Numbers, or_unknown
from migrator.analysis.names.module import Module

_GROWING = (ast.Add, ast.Sub, ast.Mult, ast.Pow, ast.LShift)
_SMALL = ("int8", "int16", "uint8", "uint16")
_FOLDED: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}


class Promotion(Enum):
    NONE = auto()
    # 32 bits in place of 64, on numbers that the operation does not show to need more.
    RANGE = auto()
    PRECISION = auto()
    # An array of integers gets more bits, and holds the same values.
    WIDTH = auto()
    # It may wrap or raise, or an array gets another dtype.
    RESULT = auto()


def change_in(numbers: Numbers, module: Module, node: ast.BinOp | ast.AugAssign) -> Promotion:
    left, right = (
        (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
    )
    found = {Promotion.NONE}
    for own, other in ((left, right), (right, left)):
        if not numbers.may_be_numpy(module, own):
            continue
        narrow = [n for n in numbers.operand(module, own) if n.home is Library.NUMPY]
        for beside in or_unknown(numbers.operand(module, other)) if narrow else ():
            found |= {_change(n, node.op, beside, constant_of(module, other)) for n in narrow}
    return max(found, key=lambda change: change.value)


def wraps_in_sum(numbers: Numbers, module: Module, items: ast.expr) -> bool:
    """Whether the builtin `sum`, which starts from Python's 0, now stays in a small dtype."""
    return any(
        item.home is Library.NUMPY and not item.rank and item.dtype in (*_SMALL, "int32", "float16")
        for item in numbers.of(module, items, (None,))
    )


def is_rounded_beside(numbers: Numbers, module: Module, literal: ast.expr, other: ast.expr) -> bool:
    """Whether a comparison now rounds `literal` to the short float of `other`."""
    value = constant_of(module, literal)
    return isinstance(value, float) and any(
        number.home is Library.NUMPY and number.rank == 0 and not _is_exact(value, number.dtype)
        for number in numbers.of(module, other)
    )


def is_out_of_range(module: Module, node: ast.expr, dtype: str) -> bool:
    """Whether `node` is, or lists, a Python integer that used to wrap into `dtype`."""
    items = module.value_of(node)
    if isinstance(items, ast.List | ast.Tuple):
        return any(is_out_of_range(module, item, dtype) for item in items.elts if item is not node)
    value = constant_of(module, node)
    return isinstance(value, int) and "int" in dtype and not _fits(value, dtype)


def dtype_to_hold(numbers: Numbers, module: Module, literal: ast.expr, array: ast.expr) -> str:
    """The dtype that NumPy 1 gave to an integer that `array` cannot hold; otherwise empty."""
    value = constant_of(module, literal)
    if isinstance(value, int) and any(
        number.home is Library.NUMPY and number.dtype in _SMALL and not _fits(value, number.dtype)
        for number in numbers.of(module, array)
    ):
        kind = "int" if value < 0 else "uint"
        return next((f"{kind}{bits}" for bits in (8, 16, 32) if _fits(value, f"{kind}{bits}")), "")
    return ""


def constant_of(module: Module, node: ast.expr, patience: int = 4) -> int | float | None:
    match module.value_of(node):
        case ast.Constant(int(value) | float(value)):
            return value
        case ast.UnaryOp(ast.USub(), operand) if patience:
            inner = constant_of(module, operand, patience - 1)
            return inner and -inner
        case ast.BinOp(left, op, right) if patience and type(op) in _FOLDED:
            a, b = (constant_of(module, side, patience - 1) for side in (left, right))
            is_power = isinstance(op, ast.Pow | ast.LShift)
            if isinstance(a, int) and isinstance(b, int) and (not is_power or 0 <= b <= 64):
                return _FOLDED[type(op)](a, b)  # type: ignore[no-any-return]
    return None


def _change(own: Number, op: ast.operator, other: Number | None, value: float | None) -> Promotion:
    if other is None:  # Small integers seldom meet anything but Python's.
        is_at_risk = own.dtype in _SMALL and isinstance(op, _GROWING)
        return Promotion.RESULT if is_at_risk else Promotion.NONE
    if other.home is Library.PYTHON:
        return _with_python(own, op, other, value)
    is_wide_scalar = other.home is Library.NUMPY and other.rank == 0 and other.dtype.endswith("64")
    is_narrow_array = own.rank != 0 and own.dtype[-2:] not in ("", "64")
    same_kind = own.is_float or not (other.is_float or isinstance(op, ast.Div))
    if not (is_wide_scalar and is_narrow_array and same_kind):
        return Promotion.NONE
    are_signed = own.dtype.startswith("int") and other.dtype.startswith("int")
    return Promotion.WIDTH if are_signed and isinstance(op, ast.Mod) else Promotion.RESULT


def _with_python(own: Number, op: ast.operator, other: Number, value: float | None) -> Promotion:
    if own.is_float:
        return _float_with_python(own, op, value)
    if other.is_float or isinstance(op, ast.Div) or own.dtype == "int64":
        return Promotion.NONE
    if isinstance(value, int) and not _fits(value, own.dtype or "int32"):
        return Promotion.RESULT
    if own.dtype in _SMALL:
        is_safe = value is not None and (own.rank or not isinstance(op, _GROWING))
        return Promotion.NONE if is_safe else Promotion.RESULT
    if own.rank != 0 or not own.dtype or not isinstance(op, _GROWING):
        return Promotion.NONE
    is_large = abs(value or 0) >= 1000 or isinstance(op, ast.Pow | ast.LShift)
    may_be_negative = own.dtype.startswith("u") and isinstance(op, ast.Sub)
    return Promotion.RESULT if is_large or may_be_negative else Promotion.RANGE


def _float_with_python(own: Number, op: ast.operator, value: float | None) -> Promotion:
    if own.dtype == "float64":
        return Promotion.NONE
    if own.rank != 0:
        # An integer that needs 32 bits made a float64 array.
        is_wide = isinstance(value, int) and abs(value) >= 2**16
        may_be_half = own.dtype == "float16" and own.rank is None
        return Promotion.RESULT if is_wide or may_be_half else Promotion.NONE
    if own.dtype == "float16":
        return Promotion.RESULT
    smallest, largest = (1e-7, 2**24) if isinstance(op, ast.Add | ast.Sub) else (1e-19, 1e19)
    return (
        Promotion.RESULT if value and not smallest < abs(value) < largest else Promotion.PRECISION
    )


def _fits(value: int, dtype: str) -> bool:
    bits = int(dtype.rpartition("t")[2])
    return (
        0 <= value < 2**bits if dtype[0] == "u" else -(2 ** (bits - 1)) <= value < 2 ** (bits - 1)
    )


def _is_exact(value: float, dtype: str) -> bool:
    code = {"float16": "e", "float32": "f"}.get(dtype, "d")
    return abs(value) > 6e4 or struct.unpack(code, struct.pack(code, value))[0] == value
