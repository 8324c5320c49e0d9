"""Records each placeholder or traced argument of unknown shape, and the code that it reaches."""

from __future__ import annotations

import contextlib
import os
import sys
from types import CodeType, FrameType
from typing import Any

from tensorflow.python.client import session
from tensorflow.python.framework import ops
from tensorflow.python.util import nest

from ..basics.built_ops import CONCRETE_FUNCTION, is_of_tf_function
from ..basics.callers import file_of
from ..basics.encoder import components
from ..basics.hooks import Function, around, attached
from ..trace import Trace

_SOURCES, _CARRIED = "_recorder_placeholders", "_recorder_carried"
_CODEMODS_OWN = "_tf1_"


class _Source:
    def __init__(self, op: Any, place: dict[str, Any], offset: int, callee: CodeType) -> None:
        self.op, self.place, self.offset = op, place, offset
        self._callee = callee
        self.is_consumed = False  # While its shape was unknown.
        self.shape: list[int | None] | None = None
        self.entries: set[str] = set()  # What test code called with a shape that it left unknown.
        self.reaches: set[str] = set()  # All code under test that built ops on it.

    def consume(self) -> bool:
        """The shape is read only now, since `set_shape` may follow a placeholder."""
        if not self.is_consumed:
            shape = self.op.outputs[0].shape
            self.is_consumed = not shape.is_fully_defined()
            self.shape = None if shape.ndims is None else shape.as_list()
        return self.is_consumed

    @property
    def what(self) -> str:
        """Nothing for one that TensorFlow made for its own ends."""
        if "placeholder" in self._callee.co_name:
            return "placeholder"
        if is_of_tf_function(self._callee):
            with contextlib.suppress(ValueError):
                self.op.get_attr("_user_specified_name")
                return "traced argument"
        return ""


class UnknownShapes:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._runs = 0
        self._used: dict[_Source, list[int]] = {}  # With the runs and calls that gave it a value.

        @around(ops.Graph, "_create_op_helper")
        def create_op(original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
            if op.type.startswith("Placeholder"):
                self._declare(graph, op, sys._getframe(2))
            elif getattr(graph, _CARRIED, None):
                self._follow(graph, op, sys._getframe(2))
            return original(graph, op, *args, **kwargs)

        @around(session.BaseSession, "_run")
        def run(original: Function, sess: Any, handle: Any, wanted: Any, feed: Any, *a: Any) -> Any:
            sources = getattr(sess.graph, _SOURCES, None)
            if sources and feed:
                self._given([sources[each] for each in _fed(sess.graph, feed) if each in sources])
            return original(sess, handle, wanted, feed, *a)

        @around(CONCRETE_FUNCTION, "_call_flat")
        def call(original: Function, function: Any, *args: Any, **kwargs: Any) -> Any:
            self._given(list(getattr(function.graph, _SOURCES, {}).values()))
            return original(function, *args, **kwargs)

    def _declare(self, graph: Any, op: Any, inner: FrameType) -> None:
        frame, callee = self._trace.callers.entry(inner)
        if frame is not None:
            source = _Source(op, self._trace.callers.place(frame), frame.f_lasti, callee)
            attached(graph, _SOURCES, {})[op._id] = source
            attached(graph, _CARRIED, {})[op._id] = {source}

    def _follow(self, graph: Any, op: Any, inner: FrameType) -> None:
        carried = getattr(graph, _CARRIED)
        functions: list[str] | None = None
        for tensor in op.inputs:
            for source in [each for each in carried.get(tensor.op._id, ()) if each.consume()]:
                functions = self._library_functions(inner) if functions is None else functions
                carried.setdefault(op._id, set()).add(source)
                self._used.setdefault(source, [])
                source.reaches.update(functions)
                is_new = functions and functions[-1] not in source.entries
                if is_new and not tensor.shape.is_fully_defined():
                    source.entries.add(functions[-1])

    def _library_functions(self, inner: FrameType) -> list[str]:
        """Those that are running, from the innermost out to the one that test code called."""
        callers, found = self._trace.callers, []
        for frame in callers.user_frames(inner):
            file, name = file_of(frame), frame.f_code.co_name
            if callers.is_test_code(file):
                break
            name = name[len("tf__") :] if name.startswith("tf__") else name  # AutoGraph's copy.
            is_support = os.path.basename(file).startswith(_CODEMODS_OWN)
            if not name.startswith(("<", _CODEMODS_OWN)) and not is_support:
                found.append(f"{name} in {callers.relative(file)}")
        return found

    def _given(self, sources: list[_Source]) -> None:
        self._runs += 1
        for source in sources:
            if source.is_consumed:
                self._used.setdefault(source, []).append(self._runs)

    def start_test(self) -> None:
        self._used, self._runs = {}, 0

    def end_test(self) -> None:
        for source, runs in list(self._used.items()):
            self._trace.event_at(
                "unknown shape",
                source.place,
                part=[source.offset],
                name=source.what,
                dtype=source.op.outputs[0].dtype.name,
                shape=source.shape,
                entries=sorted(source.entries),
                reaches=sorted(source.reaches),
                uses=max(len(runs), 1),
                first_run=min(runs, default=None),
            )


def _fed(graph: Any, feed: Any) -> list[int]:
    ids = []
    for key in nest.flatten(list(feed)):
        for part in components(key) or [key]:
            # The run itself says what is wrong with a feed.
            with contextlib.suppress(TypeError, ValueError, KeyError):
                ids.append(graph.as_graph_element(part, allow_operation=False).op._id)
    return ids
