# Its class body calls its own functions.
# mypy: disable-error-code="arg-type, operator"
import functools
import operator

import numpy as np


class _tf1_promoted:
    """An operand that gives its operation the dtype of NumPy 1, so that uint8 + 100 is 300."""

    __array_ufunc__ = None  # Makes NumPy hand the operation over.
    _NUMBERS = int, float, complex, np.number, np.bool_

    def __init__(self, value):
        self.value = value

    @staticmethod
    @functools.cache
    def _one(name, *kinds):
        """1 in the dtype in which real scalars of these types met, if the types decide that."""
        codes = {np.dtype(each).char if each in np.ScalarType else "O" for each in kinds}
        if not codes <= set("?bhilqBHIefd") or set(kinds) <= {bool, int, float}:
            return None
        wide = np.result_type(*kinds)
        is_short = wide.char in "bhBH" and wide.type is kinds[0] and "?" not in codes
        return np.float32(1) if name == "truediv" and is_short else wide.type(1)

    @staticmethod
    @functools.lru_cache(typed=True)
    def _fitted(dtype, number, is_sum_or_product):
        """`number` as it met an array of `dtype`: within a kind only its value counted."""
        own, order = np.asarray(number).dtype, {"b": 0, "u": 1, "i": 1, "f": 2, "c": 2}
        if np.__version__.startswith("1.") or not {own.kind, dtype.kind} <= order.keys():
            return number
        least = own if order[own.kind] > order[dtype.kind] else np.min_scalar_type(number)
        found = [np.promote_types(least, dtype)]
        if least.kind == "u" and dtype.kind in ("i" if is_sum_or_product else "iu"):
            found.insert(0, np.promote_types(np.min_scalar_type(-int(number) - 1), dtype))
        return min(found, key=lambda each: (each.kind in "fO", each.itemsize)).type(number)

    def _beside(self, array, other, is_sum_or_product):
        if isinstance(other, float) and array.dtype.kind == "f" and -65000 < other < 65000:
            return float(other)
        if isinstance(other, self._NUMBERS):
            fitted = self._fitted(array.dtype, other, is_sum_or_product)
            return fitted or type(fitted)(other)  # The cache takes -0.0 for 0.0.
        is_scalar = type(other) is np.ndarray and not other.ndim
        return self._beside(array, other[()], is_sum_or_product) if is_scalar else other

    def _methods(operate):
        name = operate.__name__  # type: ignore[attr-defined]
        is_sum_or_product = name in ("add", "sub", "mul")

        def apply(self, other, is_reflected=False):
            left, right = (other, self.value) if is_reflected else (self.value, other)
            if isinstance(left, np.ndarray) and left.ndim:
                return operate(left, self._beside(left, right, is_sum_or_product))
            if isinstance(right, np.ndarray) and right.ndim:
                return operate(self._beside(right, left, is_sum_or_product), right)
            if one := self._one(name, type(left), type(right)):
                return operate(one * left, right)
            is_numeric = all(isinstance(x, (np.ndarray, *self._NUMBERS)) for x in (left, right))
            if is_numeric and not all(isinstance(x, (int, float, complex)) for x in (left, right)):
                left, right = np.asanyarray(left), np.asanyarray(right)
            return operate(left, right)

        return apply, lambda self, other: apply(self, other, True)

    __add__, __radd__ = _methods(operator.add)
    __sub__, __rsub__ = _methods(operator.sub)
    __mul__, __rmul__ = _methods(operator.mul)
    __truediv__, __rtruediv__ = _methods(operator.truediv)
    __floordiv__, __rfloordiv__ = _methods(operator.floordiv)
    __mod__, __rmod__ = _methods(operator.mod)
    __pow__, __rpow__ = _methods(operator.pow)
    __lshift__, __rlshift__ = _methods(operator.lshift)
    __rshift__, __rrshift__ = _methods(operator.rshift)
    __and__, __rand__ = _methods(operator.and_)
    __or__, __ror__ = _methods(operator.or_)
    __xor__, __rxor__ = _methods(operator.xor)
