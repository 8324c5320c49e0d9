"""Records the value in which a test leaves each variable, and whether that is a change."""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import re
import sys
from types import FrameType
from typing import Any, TypeVar

import numpy as np
from tensorflow.python.client import session
from tensorflow.python.eager import context
from tensorflow.python.framework import errors
from tensorflow.python.ops import gen_resource_variable_ops, resource_variable_ops, variables

from ...recording.events import FinalValue, Place
from ..basics.hooks import Function, around, attached
from ..trace import Trace
from .sessions import NewOps, Proceed, Run

MAY_WRITE = re.compile(r"Assign|Scatter|Apply|CountUpTo|Stateful|^(While|If|Case|__inference.*)$")
# Each version keeps the books of these in its own way.
_BOOKKEEPERS = re.compile(
    r"optimizer|metric|checkpoint|tracking/util|seed_gen|input\.py|training\.py"
)
_MAKERS = re.compile(r"variable|traceback_utils|deprecation|hooks\.py|autograph")


Key = TypeVar("Key")


class _Variable:
    """Holds what reads a variable, and not the variable, whose lifetime a test may check."""

    def __init__(self, variable: Any, place: Place, is_tests: bool) -> None:
        self.place = place
        self.name = str(variable.name).partition(":")[0]
        self.is_tests = is_tests or bool(variable.trainable)  # Not the state of some layer.
        self.is_eager = not getattr(variable, "_in_graph_mode", True)
        if self.is_eager:
            self._handle, self._dtype = variable.handle, variable.dtype
            self._keeps_it_alive = getattr(variable, "_handle_deleter", None)
        else:
            self.initializer = variable.initializer._id
            self.tensor = variable._as_graph_element()

    def read_eagerly(self) -> Any:
        with contextlib.suppress(errors.OpError), context.eager_mode():
            return gen_resource_variable_ops.read_variable_op(self._handle, self._dtype)._numpy()
        return None


def _digest(value: Any) -> str:
    array = np.asarray(value)
    data = repr(array.tolist()).encode() if array.dtype.kind == "O" else array.tobytes()
    return hashlib.sha1(data).hexdigest()


def run_unwatched(sess: Any, fetches: Any, feeds: Any = None) -> Any:
    """Our own runs are not the test's."""
    return inspect.unwrap(session.BaseSession._run)(sess, None, fetches, feeds, None, None)


def read_in_session(sess: Any, tensors: dict[Key, Any]) -> dict[Key, Any]:
    """Those that have a value. Asking the graph which those are would add ops to it."""
    try:
        return dict(zip(tensors, run_unwatched(sess, list(tensors.values())))) if tensors else {}
    except (errors.OpError, RuntimeError, ValueError, TypeError):
        items = list(tensors.items())
    halves = (items[: len(items) // 2], items[len(items) // 2 :]) if items[1:] else ()
    return {k: v for half in halves for k, v in read_in_session(sess, dict(half)).items()}


class Variables:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._new_ops = NewOps()
        # What each variable held before the test could change it. A session has its own values.
        self._eager: dict[_Variable, str | None] = {}
        self._by_session: dict[Any, dict[_Variable, str]] = {}
        self._final: dict[_Variable, tuple[Any, bool]] = {}
        self._before_reset: dict[_Variable, Any] = {}
        in_module = sys.modules.get("tensorflow.python.ops.ref_variable", variables)
        kinds = (
            resource_variable_ops.ResourceVariable,
            resource_variable_ops.UninitializedVariable,
        )
        for kind in (*kinds, in_module.RefVariable):
            around(kind, "__init__")(self._create)

        @around(session.BaseSession, "close")
        def close(original: Function, sess: Any) -> None:
            self._read_last(sess)
            original(sess)

    def _create(self, original: Function, variable: Any, *args: Any, **kwargs: Any) -> None:
        original(variable, *args, **kwargs)
        frame, between = self._creator()
        if (
            frame is None
            or kwargs.get("handle") is not None
            or any(map(_BOOKKEEPERS.search, between))
        ):
            return
        is_tests = all(map(_MAKERS.search, between))
        with contextlib.suppress(AttributeError, ValueError):  # It cannot be read as it stands.
            watched = _Variable(variable, self._trace.callers.place(frame), is_tests)
            if not watched.is_eager:
                attached(variable.graph, "_recorder_variables", []).append(watched)
            elif self._trace.active:
                value = watched.read_eagerly()
                self._eager[watched] = None if value is None else _digest(value)

    def _creator(self) -> tuple[FrameType | None, list[str]]:
        """The user's frame, and the ends of the paths of the files between it and here."""
        frame: FrameType | None = sys._getframe(2)
        between = []
        while frame is not None:
            path, callers = frame.f_code.co_filename, self._trace.callers
            if callers.is_users_file(path) and not callers.is_support_module(path):
                break
            between.append("/".join(re.split(r"[/\\]", path)[-2:]))
            frame = frame.f_back
        return frame, between

    def watch(self, run: Run, proceed: Proceed) -> Any:
        watched = getattr(run.session.graph, "_recorder_variables", [])
        new_ops = self._new_ops.of(run) if watched and self._trace.active else []
        if not new_ops:
            return proceed(run)
        self._before_run(run.session, watched, new_ops)
        results = proceed(run)
        self._new_ops.have_run(run, new_ops)
        return results

    def _before_run(self, sess: Any, watched: list[_Variable], new_ops: list[Any]) -> None:
        """Most sessions only initialize and read, and cost no run of ours."""
        self._note_resets(sess, {each._id for op in new_ops for each in op.control_inputs})
        initializers = {each.initializer for each in watched}
        if any(MAY_WRITE.search(op.type) and op._id not in initializers for op in new_ops):
            first = self._by_session.setdefault(sess, {})
            values = self._read(sess, [each for each in watched if each not in first])
            first.update((each, _digest(value)) for each, value in values.items())

    def _note_resets(self, sess: Any, ops: set[int]) -> None:
        """A global initializer in a loop also resets the variables of the rounds before."""
        first = self._by_session.get(sess, {})
        for each, value in self._read(sess, [v for v in first if v.initializer in ops]).items():
            if _digest(value) != first[each]:
                self._before_reset[each] = self._trace.encoder.encode(value)

    def _read(self, sess: Any, watched: list[_Variable]) -> dict[_Variable, Any]:
        return read_in_session(sess, {each: each.tensor for each in watched})

    def _read_last(self, sess: Any) -> None:
        first = self._by_session.pop(sess, None)
        if first is not None:
            for each, value in self._read(sess, sess.graph._recorder_variables).items():
                changed = each in first and first[each] != _digest(value)
                self._final[each] = self._trace.encoder.encode(value), changed

    def end_test(self) -> None:
        for sess in list(self._by_session):
            self._read_last(sess)
        for each, first in self._eager.items():
            value = each.read_eagerly()
            if value is not None:
                changed = first is not None and first != _digest(value)
                self._final[each] = self._trace.encoder.encode(value), changed
        for position, (each, (value, changed)) in enumerate(self._final.items()):
            place, reset = each.place.at(position), self._before_reset.get(each)
            self._trace.add(FinalValue(place, each.name, value, changed, each.is_tests, reset))
        self._eager, self._final, self._before_reset = {}, {}, {}
