import decimal
import itertools
import math
from collections import abc


def _tf1_py2_is_integral(value):
    """Whether Python 2 took it for an integer in a division. pandas always divided truly."""
    if isinstance(value, (list, tuple)):
        return all(map(_tf1_py2_is_integral, value))
    if hasattr(value, "__array_interface__"):
        return value.dtype.kind in "biu"
    if isinstance(value, int) or type(value).__name__ == "Dimension":
        return True
    return getattr(getattr(value, "dtype", None), "is_integer", False) is True


def _tf1_py2_div(a, b):
    """`a / b` as in Python 2: it rounds down between integers, arrays or tensors of them."""
    if isinstance(a, float) or isinstance(b, float):
        return a / b
    return a // b if _tf1_py2_is_integral(a) and _tf1_py2_is_integral(b) else a / b


def _tf1_py2_idiv(a, b):
    """`a /= b` as in Python 2. An array is changed in place."""
    if _tf1_py2_is_integral(a) and _tf1_py2_is_integral(b):
        a //= b
    else:
        a /= b
    return a


def _tf1_py2_round(number, ndigits=0):
    """round as in Python 2: always a float, and a half goes away from zero."""
    number = float(number)
    if not math.isfinite(number):
        return number
    exact = decimal.Context(decimal.MAX_PREC, decimal.ROUND_HALF_UP)
    return float(exact.quantize(decimal.Decimal(number), decimal.Decimal(f"1e{-ndigits}")))


def _tf1_py2_cmp(a, b):
    """cmp of Python 2."""
    return 0 if a == b else -1 if a < b else 1


def _tf1_py2_map(function, *iterables):
    """map as in Python 2: a list, as long as the longest argument."""
    rows = itertools.zip_longest(*iterables)
    if function is None:
        return [row if len(row) > 1 else row[0] for row in rows]
    return [function(*row) for row in rows]


def _tf1_py2_filter(function, items):
    """filter as in Python 2: a string of a string, a tuple of a tuple, and otherwise a list."""
    kept = filter(function, items)
    if isinstance(items, str):
        return "".join(kept)
    return tuple(kept) if isinstance(items, tuple) else list(kept)


def _tf1_py2_listed(value):
    """A list, if it is what keys, values or items of a dictionary gave."""
    return list(value) if isinstance(value, abc.MappingView) else value  # type: ignore[call-overload]


def _tf1_py2_decode(value, encoding="utf-8", *arguments, **keywords):
    """`value.decode(...)`, where Python 3 may have decoded it already. ASCII is still checked."""
    if isinstance(value, str):
        if encoding.lower() != "ascii":
            return value
        value = value.encode("utf-8", "surrogatepass")
    return value.decode(encoding, *arguments, **keywords)
