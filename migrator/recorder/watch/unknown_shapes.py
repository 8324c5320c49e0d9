"""Records each placeholder or traced argument of unknown shape, and the code that it reaches."""

from __future__ import annotations

import contextlib
import sys
from types import CodeType, FrameType
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.util import nest

from ...recording.events import Place, UnknownShape
from ..basics.built_ops import CONCRETE_FUNCTION, is_of_tf_function
from ..basics.callers import CODEMODS_OWN, file_of
from ..basics.encoder import components
from ..basics.hooks import Function, around, attached
from ..trace import Trace
from .sessions import Proceed, Run

_SOURCES, _CARRIED = "_recorder_placeholders", "_recorder_carried"


class _Source:
    def __init__(self, op: Any, place: Place, offset: int, callee: CodeType) -> None:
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

        @around(CONCRETE_FUNCTION, "_call_flat")
        def call(original: Function, function: Any, *args: Any, **kwargs: Any) -> Any:
            self._given(list(getattr(function.graph, _SOURCES, {}).values()))
            return original(function, *args, **kwargs)

    def watch(self, run: Run, proceed: Proceed) -> Any:
        graph = run.session.graph
        sources = getattr(graph, _SOURCES, None)
        if sources and run.feeds:
            self._given([sources[each] for each in _fed(graph, run.feeds) if each in sources])
        return proceed(run)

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
            if not name.startswith(("<", CODEMODS_OWN)) and not callers.is_support_module(file):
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
            event = UnknownShape(
                source.place.at(source.offset),
                source.what,
                source.op.outputs[0].dtype.name,
                source.shape,
                sorted(source.entries),
                sorted(source.reaches),
                uses=max(len(runs), 1),
                first_run=min(runs, default=None),
            )
            self._trace.add(event)


def _fed(graph: Any, feed: Any) -> list[int]:
    ids = []
    for key in nest.flatten(list(feed)):
        for part in components(key) or [key]:
            # The run itself says what is wrong with a feed.
            with contextlib.suppress(TypeError, ValueError, KeyError):
                ids.append(graph.as_graph_element(part, allow_operation=False).op._id)
    return ids
