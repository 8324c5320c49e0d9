"""Names a parametrized test by its parameters, since its id differs between versions.

pytest's versions number equal ids and shorten long ones each in their own way, an id takes the
name that a function has inside TensorFlow, and absl's numbers follow the order of a set.
"""

from __future__ import annotations

import enum
import hashlib
import re
from collections import Counter
from typing import Any

import numpy as np
from tensorflow.python.framework import dtypes

_ADDRESS = r" at 0x[0-9a-f]+"
_VERSION_IN_NAME = re.compile(r"(?<![a-z0-9])_tf1_|(_v[12]|(?<=[a-z])V[12])(?![a-z0-9])")
_DEPTH = 8


class _Opaque(Exception):
    """A value that cannot be told from another of its type."""


def absl_alias(name: str, owner: type | None) -> str:
    known = getattr(owner, "_test_params_reprs", None) or getattr(owner, "_test_method_ids", {})
    parameters = known.get(name.rpartition("::")[2])
    if not parameters or not name[-1].isdigit():
        return name
    return name.rstrip("0123456789") + re.sub(r"^[^(]*|" + _ADDRESS, "", parameters)


def pytest_aliases(cases: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Takes the parameters of each test by its name.

    Cases that look alike are told apart by their order, which holds only among equally many.
    """
    keys = {name: _key(name, parameters) for name, parameters in cases.items()}
    totals = Counter(keys.values())
    seen: Counter[str] = Counter()
    aliases = {}
    for name, key in keys.items():
        seen[key] += 1
        aliases[name] = f"{key} {seen[key]} of {totals[key]}"
    return aliases


def _key(name: str, parameters: dict[str, Any]) -> str:
    function, _, label = name.partition("[")
    values: list[Any] = []
    for argument, value in sorted(parameters.items()):
        try:
            values.append((argument, _described(value, _DEPTH)))
        except _Opaque:  # Then only the id says which case this is.
            label = re.sub(r"(?<=\d)_(?=\d+[-\]])|" + _ADDRESS, "", label)
            values.append((argument, _VERSION_IN_NAME.sub("", label)))
    return f"{function}[{hashlib.sha256(ascii(values).encode()).hexdigest()[:16]}]"


def _described(value: Any, depth: int) -> Any:
    if isinstance(value, (enum.Enum, dtypes.DType, np.dtype)):
        return ["named", value.name]
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype != object:
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if value is None or isinstance(value, (int, float, complex, str, bytes)):
        return value
    if isinstance(value, (list, tuple, dict)) and depth:
        parts = value.items() if isinstance(value, dict) else value
        return [isinstance(value, list), *(_described(part, depth - 1) for part in parts)]
    name = getattr(value, "__name__", None) if callable(value) else None
    if not isinstance(name, str) or "<" in getattr(value, "__qualname__", name):
        raise _Opaque
    return ["callable", _VERSION_IN_NAME.sub("", name)]
