"""Upsets a test on purpose, to show how much its checks would notice."""

from __future__ import annotations

from collections import abc
from typing import Any

import numpy as np
from tensorflow.python.eager import context
from tensorflow.python.framework import constant_op, ops

from ...recording.events import Place
from ...recording.job import Job
from ...recording.values import array_of, text_bytes
from .encoder import components, eager_value

_GOLDEN_RATIO = 0.6180339887498949


class Probe:
    """Does nothing unless the job asks for it."""

    def __init__(self, job: Job) -> None:
        self.goes_past_failures = False
        self._job = job
        self._keys: set[str] = set()
        self._made: dict[int, Any] = {}  # So that nothing is scrambled twice.
        self._tripped: tuple[Any, ...] = ()

    def start_test(self, name: str) -> None:
        self._keys = set(self._job.scrambled.get(name, ()))
        self._made = {}
        self._tripped = tuple(self._job.tripped.get(name, ()))
        self.goes_past_failures = name in self._job.scrambled

    def fail_if_asked(self, place: Place) -> None:
        if self._tripped == (place.path, place.line):
            raise AssertionError("failed on purpose, to see whether the test notices")

    @property
    def scrambled(self) -> int:
        return len(self._made)

    def has_scrambled(self, value: Any) -> bool:
        return id(value) in self._made

    def tensor(self, value: Any) -> Any:
        is_candidate = self._keys and isinstance(value, ops.EagerTensor)
        if is_candidate and not self.has_scrambled(value) and context.executing_eagerly():
            array = self.fetched(eager_value(value))
            if self.has_scrambled(array):
                value = constant_op.constant(array, value.dtype)
                self._made[id(value)] = value
        return value

    def fetched(self, value: Any) -> Any:
        """The value, with each array in it scrambled that the job names."""
        if not self._keys or self.has_scrambled(value):
            return value
        if isinstance(value, (np.ndarray, np.generic, bytes)):
            array = np.asarray(value, object if isinstance(value, bytes) else None)
            if _key(array) not in self._keys:
                return value
            scrambled = _scrambled(array, self._job.upwards)
            scrambled = scrambled if isinstance(value, np.ndarray) else scrambled[()]
            self._made[id(scrambled)] = scrambled
            return scrambled
        if isinstance(value, abc.Mapping):
            items = {key: self.fetched(item) for key, item in value.items()}
            return type(value)(items) if type(value).__name__ != "defaultdict" else items  # type: ignore[call-arg]
        if hasattr(value, "_fields") or type(value).__name__ == "RaggedTensorValue":
            parts = value if isinstance(value, tuple) else components(value)
            return type(value)(*map(self.fetched, parts or ()))
        if isinstance(value, (list, tuple)):
            return type(value)(map(self.fetched, value))
        return value


def _key(array: Any) -> str:
    if array.dtype.kind == "O":
        items = array.ravel().tolist()
        if not all(isinstance(item, bytes) for item in items):
            return ""
        data = text_bytes([item.decode("utf-8", "surrogateescape") for item in items])
    else:
        data = array.tobytes()
    return array_of("", "", array.shape, data).key


def _scrambled(array: Any, upwards: bool) -> Any:
    """Changes every element by its own amount, and close values alike."""
    noise = np.arange(1, array.size + 1) * _GOLDEN_RATIO % 1
    flat, kind = array.ravel()[:: 1 if upwards else -1], array.dtype.kind
    sign = np.where((noise > 0.5) & (not upwards) & (kind != "u"), -1, 1)
    if kind == "O":
        changed = np.array([b" Ab" + item + b"aB " for item in flat], object)
    elif kind == "b":
        changed = array.ravel() ^ (noise > (0 if upwards else 0.4))
    elif kind in "iu":
        changed = sign * (flat + (1 + 3 * noise).astype(array.dtype))
    else:
        changed = sign * (flat * (1.25 + noise) + 0.3 + noise) * (31 if upwards else 1)
    return changed.astype(array.dtype).reshape(array.shape)
