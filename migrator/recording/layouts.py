"""How the values of old variables lie in a new one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable

import numpy as np


def _lstm(fused: Any) -> Any:
    entry, candidate, forget, output = np.split(fused, 4, -1)
    return np.concatenate([entry, forget, candidate, output], -1)


def _gru(gates: Any, candidate: Any) -> Any:
    reset, update = np.split(gates, 2, -1)
    return np.concatenate([update, reset, candidate], -1)


_LAYOUTS: dict[str, Callable[..., Any]] = {
    "same": lambda array: array,
    "reshaped": lambda array: array,
    "transposed": np.transpose,
    "lstm": _lstm,
    "gru": _gru,
}


def arranged(
    arrays: list[Any],
    layout: str,
    rows: Sequence[int] | None,
    forget_bias: float,
    shape: list[int] | None,
) -> Any:
    """`rows` is the part of a kernel that it takes."""
    whole = _LAYOUTS[layout](*arrays)
    if layout == "lstm" and whole.ndim == 1:  # Keras keeps in the bias what the old cell added.
        whole = whole + np.repeat([0, forget_bias, 0, 0], whole.size // 4).astype(whole.dtype)
    part = whole[slice(*rows)] if rows else whole
    return part if shape is None else part.reshape(shape)
