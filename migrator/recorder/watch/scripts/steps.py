"""Records each step of a script: a run of a session, or a read of an eager tensor."""

from __future__ import annotations

import contextlib
import re
import sys
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any, Callable

from tensorflow.python.client import session
from tensorflow.python.eager import context
from tensorflow.python.framework import ops

from ....recording.script_plan import Plan
from ...basics.encoder import eager_value
from ...basics.hooks import Function, around, attached
from ...runners.notebook import Notebook
from ...trace import Trace
from ..placement import Placement
from .keras_models import KerasModels
from .rounding import Nudges
from .step_values import Fetched, describe_feeds, elements, is_step

# These only pass a run on.
_GO_BETWEENS = re.compile(
    r".*\.(client\.session|framework\.(ops|tensor)|training\.monitored_session|traceback_utils"
    r"|(ref_|resource_)?variable(s|_ops)|util\.deprecation)$|_migrator_recorder\."
)
# These run a session for their own ends, by the clock or not alike on both versions.
_BOOKKEEPERS = re.compile(
    r".*\.(saver|session_manager|supervisor|queue_runner_impl|\w*_hooks?|evaluation|backend"
    r"|checkpoint|tracking|trackable|saved_model|graph_util_impl|convert_to_constants)\b"
)
_EAGER_READERS = ("numpy", "__array__", "__float__", "__int__", "__format__", "__str__", "__repr__")


class _PerThread(threading.local):
    busy = False  # Within a step, where any further one is a part of it.


class Steps:
    def __init__(
        self,
        trace: Trace,
        plan: Plan,
        placement: Placement,
        notebook: Notebook,
        stop: Callable[[], None],
    ) -> None:
        self.active = True
        self.count = 0
        self._trace, self._placement, self._notebook = trace, placement, notebook
        self._max_runs, self._stop = plan.max_runs, stop
        self._nudges = Nudges(plan.nudge, plan.last_places)
        self._thread = _PerThread()
        self.keras = KerasModels(trace, self._returned)
        around(session.BaseSession, "_run")(self._run)
        around(session.BaseSession, "make_callable")(self._make_callable)
        around(session.BaseSession, "_make_callable_from_options")(self._make_from_options)
        for name in _EAGER_READERS:
            around(ops._EagerTensorBase, name)(self._read)

    @property
    def _is_watching(self) -> bool:
        return self.active and self._trace.active and not self._thread.busy

    @contextlib.contextmanager
    def _step(self, frame: FrameType, **fields: Any) -> Iterator[dict[str, Any]]:
        """A run that raises, as one does at the end of its data, is not counted."""
        if self._max_runs is not None and self.count >= self._max_runs:
            self._stop()
        fields["place"] = self._trace.callers.place(frame)
        self._thread.busy = True
        try:
            yield fields
        finally:
            self._thread.busy = False
        self.count += 1
        place = fields.pop("place")
        self._trace.event_at("step", place, run=self.count, cell=self._notebook.cell, **fields)

    def _returned(self, frame: FrameType, values: list[Any]) -> None:
        """What a Keras model gives back. It is a run only where no session does the work."""
        if not self._is_watching:
            return
        fields: dict[str, Any] = {"eager": None, "feeds": {}, "values": values}
        if context.executing_eagerly():
            with self._step(frame, **fields):
                return
        self._trace.event("step", frame, run=self.count, cell=self._notebook.cell, **fields)

    def _run(
        self, original: Function, sess: Any, handle: Any, fetches: Any, feeds: Any, *args: Any
    ) -> Any:
        def run(fed: Any) -> Any:
            return original(sess, handle, fetches, fed, *args)

        if not self._is_watching or self._is_bookkeeping(sys._getframe()):
            return run(feeds)
        return self._session_step(sess, fetches, feeds, run)

    def _make_callable(
        self, original: Function, sess: Any, fetches: Any, *args: Any, **kwargs: Any
    ) -> Any:
        function = original(sess, fetches, *args, **kwargs)
        goes_through_run = getattr(function, "__name__", "") == "_generic_run"
        return function if goes_through_run else self._watched(sess, fetches, function)

    def _make_from_options(self, original: Function, sess: Any, options: Any) -> Any:
        """As Keras runs a graph."""
        return self._watched(sess, list(options.fetch), original(sess, options))

    def _watched(self, sess: Any, fetches: Any, function: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            if not self._is_watching:
                return function(*args, **kwargs)
            return self._session_step(sess, fetches, None, lambda _: function(*args, **kwargs))

        return call

    def _session_step(self, sess: Any, fetches: Any, feeds: Any, run: Function) -> Any:
        trace, graph = self._trace, sess.graph
        trace.used.update(("graph", "session"))
        frame = trace.callers.nearest_user(sys._getframe())[0]
        wanted = elements(graph, self._own_part(fetches, fetches))
        if frame is None or not is_step(wanted, trace.on_main_thread):
            return run(feeds)
        with self._step(frame, eager=False, in_keras=bool(self.keras.depth)) as step:
            self._nudges.variables(sess)
            results = run(self._nudges.feeds(graph, feeds))
            own = self._own_part(fetches, fetches), self._own_part(fetches, results)
            step["values"] = Fetched(trace, graph).describe(*own)
            step["feeds"] = describe_feeds(graph, feeds)
            place = step["place"]
            latest = attached(graph, "_recorder_steps", {})
            latest[(place["path"], place["line"], *place["via"])] = place, own[0], dict(feeds or {})
        return results

    def _is_bookkeeping(self, frame: FrameType | None) -> bool:
        while frame is not None and not self._trace.callers.is_users_file(frame.f_code.co_filename):
            module = frame.f_globals.get("__name__", "")
            if not _GO_BETWEENS.match(module):
                gives_metrics = "FinalOpsHook" in type(frame.f_locals.get("self")).__name__
                return bool(_BOOKKEEPERS.match(module)) and not gives_metrics
            frame = frame.f_back
        return False

    def _own_part(self, fetches: Any, whole: Any) -> Any:
        """A monitored session adds what its hooks ask for, and some of them go by the clock."""
        if not isinstance(fetches, dict) or "caller" not in fetches:
            return whole
        return [whole[key] for key in fetches if isinstance(key, str) or self._is_own_hook(key)]

    def _is_own_hook(self, hook: Any) -> bool:
        code = getattr(getattr(hook, "before_run", None), "__code__", None)
        if code is None or self._trace.callers.is_users_file(code.co_filename):
            return True
        by_steps = getattr(getattr(hook, "_timer", None), "_every_secs", None) is None
        return by_steps and type(hook).__name__ in ("LoggingTensorHook", "NanTensorHook")

    def _is_keras(self, user: FrameType) -> bool:
        """Whether a model reads for itself, and not the user's callback."""
        return bool(self.keras.depth) and sys._getframe(3) is not user

    def _read(self, original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        trace = self._trace
        # Off the main thread it is a `py_function`, which a pipeline calls as often as it likes.
        if not self._is_watching or not trace.on_main_thread:
            return original(tensor, *args, **kwargs)
        frame, called = trace.callers.nearest_user(sys._getframe())
        if frame is None or called not in ("hooked", *_EAGER_READERS) or self._is_keras(frame):
            return original(tensor, *args, **kwargs)
        with self._step(frame, eager=True, feeds={}) as step:
            self._placement.note_tensor(tensor)
            value = trace.encoder.encode(eager_value(tensor))
            step["values"] = [{"part": "0", "name": "", "value": value}]
            return original(tensor, *args, **kwargs)
