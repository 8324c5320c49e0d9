"""Turns what goes into a run of a session, and what comes out, into named values."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from tensorflow.core.framework import summary_pb2
from tensorflow.python.framework import ops, tensor_util

from ....recording.events import StepValue
from ...trace import Trace
from ..fetches import HANDLES, initializes, leaves, operation, paired

_SHOWN_ELEMENTS = 4


def element(graph: Any, fetch: Any) -> Any:
    """What a name stands for. The run itself says what is wrong with a bad one."""
    try:
        return graph.as_graph_element(fetch) if isinstance(fetch, (str, bytes)) else fetch
    except (KeyError, ValueError):
        return fetch


def elements(graph: Any, fetches: Any) -> list[Any]:
    return [element(graph, fetch) for fetch, _ in paired(fetches, fetches)]


def is_step(wanted: list[Any], on_main_thread: bool) -> bool:
    """Not one that only initializes, nor a thread's that only fills a queue."""
    return any(
        not isinstance(each, ops.Operation) or (on_main_thread and not initializes(each))
        for each in wanted
    )


class Fetched:
    def __init__(self, trace: Trace, graph: Any) -> None:
        self._encode, self._graph = trace.encoder.encode, graph

    def describe(self, fetches: Any, results: Any) -> list[StepValue]:
        pairs = enumerate(paired(fetches, results))
        return [each for position, pair in pairs for each in self.one(position, *pair)]

    def one(self, position: int, fetch: Any, result: Any) -> Iterator[StepValue]:
        op = operation(element(self._graph, fetch))
        name, kind = (op.name, op.type) if op is not None else ("", "")
        if result is None or kind.startswith(HANDLES):
            yield StepValue(str(position), name, None)
        elif "Summary" in kind and isinstance(result, bytes):
            for index, (tag, value) in enumerate(_summarized(result)):
                yield StepValue(f"{position}.{index}", tag, self._encode(value), is_summary=True)
        else:
            for index, leaf in enumerate(leaves(result)):
                yield StepValue(f"{position}.{index}", name, self._encode(leaf))


def _summarized(serialized: bytes) -> Iterator[tuple[str, Any]]:
    """As bytes, two summaries would differ for the least rounding error."""
    for entry in summary_pb2.Summary.FromString(serialized).value:
        kind = entry.WhichOneof("value")
        if kind == "simple_value":
            yield entry.tag, np.float32(entry.simple_value)
        elif kind == "histo":
            figures = [entry.histo.min, entry.histo.max, entry.histo.sum_squares**0.5]
            yield entry.tag, np.array(figures, np.float32)
        elif kind == "tensor":
            yield entry.tag, tensor_util.MakeNdarray(entry.tensor)
        elif kind == "image":
            yield entry.tag, np.array([entry.image.height, entry.image.width])


def fed_array(graph: Any, key: Any, value: Any) -> Any:
    """The value as the session will take it; None unless it is an array of numbers."""
    dtype = getattr(element(graph, key), "dtype", None)
    if dtype is None or not (dtype.is_floating or dtype.is_integer or dtype.is_bool):
        return None
    if isinstance(value, tuple) and hasattr(value, "_fields"):  # A sparse value.
        return None
    try:
        return np.asarray(value, dtype.as_numpy_dtype)
    except (TypeError, ValueError):
        return None


def describe_feeds(graph: Any, feeds: Any) -> dict[str, str]:
    """A few numbers as text, and more as a digest that starts with `#`."""
    described = {}
    for key, value in (feeds or {}).items():
        array, op = fed_array(graph, key, value), operation(element(graph, key))
        if array is not None and op is not None:
            is_small = array.size <= _SHOWN_ELEMENTS
            text = str(array) if is_small else "#" + hashlib.sha1(array.tobytes()).hexdigest()[:12]
            described[op.name] = text
    return described
