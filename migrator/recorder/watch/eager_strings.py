"""Finds the strings that eager kernels are given. Any of them may name a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Callable

import numpy as np
from tensorflow.python.eager import execute
from tensorflow.python.framework import dtypes, ops

from ..basics.hooks import Function, around

# Every eager op and every call of a traced function goes through one of these.
_ENTRANCES = ("TFE_Py_FastPathExecute", "TFE_Py_Execute", "TFE_Py_ExecuteCancelable")
_STRING = dtypes.string.as_datatype_enum


def watch_eager_strings(notice: Callable[[Iterable[Any]], None]) -> bool:
    """False if this TensorFlow runs its ops in a way that we do not know."""
    native = getattr(execute, "pywrap_tfe", None) or getattr(execute, "pywrap_tensorflow", None)

    def run(original: Function, *args: Any) -> Any:
        notice(strings_in(args))
        return original(*args)

    for name in _ENTRANCES:
        around(native, name)(run)
    return all(hasattr(native, name) for name in _ENTRANCES)


def strings_in(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        kind = type(value)  # Not `isinstance`, which asks a proxy for its `__class__`.
        if kind is ops.EagerTensor:
            if value._datatype_enum() == _STRING:
                yield from np.asarray(value._numpy(), object).flat
        elif issubclass(kind, (str, bytes)):
            yield value
        elif issubclass(kind, (list, tuple)):
            if value and type(value[0]) not in (int, float):  # It may be a long list of numbers.
                yield from strings_in(value)
        elif issubclass(kind, np.ndarray) and value.dtype.kind in "OSU":
            yield from value.flat
