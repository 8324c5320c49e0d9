import numpy as np


def _tf1_asfarray(a, dtype=float):
    """An array of floats; a `dtype` that is none means float64."""
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def _tf1_asscalar(a):
    return a.item()


def _tf1_in1d(ar1, ar2, assume_unique=False, invert=False):
    return np.isin(ar1, ar2, assume_unique, invert).ravel()


def _tf1_msort(a):
    return np.sort(a, axis=0)


def _tf1_issubclass_(arg1, arg2):
    """Like `issubclass`, but false where that raises."""
    try:
        return issubclass(arg1, arg2)
    except TypeError:
        return False


def _tf1_obj2sctype(rep, default=None):
    """The scalar type of an array, a dtype or anything that names one."""
    if isinstance(rep, type) and issubclass(rep, np.generic):
        return rep
    try:
        return (rep.dtype if isinstance(rep, np.ndarray) else np.dtype(rep)).type
    except (TypeError, ValueError):
        return default


def _tf1_issctype(rep):
    return isinstance(rep, (type, np.dtype)) and _tf1_obj2sctype(rep) not in (None, np.object_)


def _tf1_issubsctype(arg1, arg2):
    return issubclass(_tf1_obj2sctype(arg1), _tf1_obj2sctype(arg2))


class _tf1_ByScalarType(dict):
    """Takes anything that names a scalar type for a key."""

    def __missing__(self, key):
        kind = _tf1_obj2sctype(key)
        if kind not in self:
            raise KeyError(kind)
        return self[kind]


_tf1_cast = _tf1_ByScalarType(
    (kind, lambda values, kind=kind: np.asarray(values).astype(kind))
    for kind in {np.dtype(code).type for code in np.typecodes["All"]}
)
_tf1_sctypes = {
    "int": [np.int8, np.int16, np.int32, np.int64],
    "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
    "float": [np.float16, np.float32, np.float64, np.longdouble],
    "complex": [np.complex64, np.complex128, np.clongdouble],
    "others": [bool, object, bytes, str, np.void],
}
_tf1_NZERO = -0.0
_tf1_PZERO = 0.0
