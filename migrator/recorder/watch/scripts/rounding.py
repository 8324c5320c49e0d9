"""Adds rounding errors on purpose, to measure how far they carry in a script."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
from tensorflow.python.framework import errors, ops

from .step_values import fed_array


class Nudges:
    """Does nothing if its seed is 0."""

    def __init__(self, seed: int, last_places: int) -> None:
        self._last_places = last_places
        self._generator = np.random.RandomState(seed) if seed else None

    def variables(self, sess: Any) -> None:
        """Through their initializers, since the graph may take no more ops."""
        if self._generator is None:
            return
        trainable = sess.graph.get_collection(ops.GraphKeys.TRAINABLE_VARIABLES)
        by_input = {
            each.initializer.inputs[1].name: each
            for each in trainable
            if each.dtype.is_floating and len(getattr(each.initializer, "inputs", ())) == 2
        }
        with contextlib.suppress(errors.OpError, ValueError):  # They have no values yet.
            feeds = {name: self._nudged(value) for name, value in sess.run(by_input).items()}
            sess.run([each.initializer for each in by_input.values()], feeds)

    def feeds(self, graph: Any, feeds: Any) -> Any:
        if self._generator is None or not feeds:
            return feeds
        nudged = dict(feeds)
        for key, value in feeds.items():
            array = fed_array(graph, key, value)
            if array is not None and array.dtype.kind == "f":
                nudged[key] = self._nudged(array)
        return nudged

    def _nudged(self, array: Any) -> Any:
        """Whole numbers stay: they may be labels, masks or counts."""
        assert self._generator is not None
        if array.dtype.kind != "f":
            return array
        signs = self._generator.choice([-1, 1], np.shape(array))
        moved = array * (1 + signs * self._last_places * float(np.finfo(array.dtype).eps))
        return np.where(array == np.round(array), array, moved).astype(array.dtype)
