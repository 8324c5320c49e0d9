"""Records each step of a script: a run of a session, or a read of an eager tensor."""

from __future__ import annotations

import contextlib
import re
import sys
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any, Callable

from tensorflow.python.eager import context
from tensorflow.python.framework import ops

from ....recording.events import Step, StepValue
from ....recording.job import Job
from ...basics.built_ops import CONCRETE_FUNCTION
from ...basics.encoder import eager_value
from ...basics.hooks import Function, around, attached
from ...trace import Trace
from ..lockstep.updates import Updates
from ..placement import Placement
from ..sessions import Proceed, Run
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
_CALLS_PER_RUN = 2
_EAGER_READERS = ("numpy", "__array__", "__float__", "__int__", "__format__", "__str__", "__repr__")


class _PerThread(threading.local):
    busy = False  # Within a step, where any further one is a part of it.


class Steps:
    def __init__(
        self,
        trace: Trace,
        job: Job,
        placement: Placement,
        stop: Callable[[], None],
        updates: Updates | None,
    ) -> None:
        assert job.script is not None
        self.active = True
        self.count = 0
        self.cell: int | None = None  # Of a notebook, the one that is running.
        self._trace, self._placement = trace, placement
        self._max_runs, self._stop = job.script.max_runs, stop
        self._updates, self._calls = updates, 0
        self._nudges = Nudges(job.nudge, job.last_places)
        self._thread = _PerThread()
        self.keras = KerasModels(trace, self._returned)
        for name in _EAGER_READERS:
            around(ops._EagerTensorBase, name)(self._read)
        around(CONCRETE_FUNCTION, "_call_flat")(self._call)

    def _call(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        """A script that seldom reads a value must still end at the limit."""
        is_the_scripts = self._is_watching and not self.keras.depth and self._trace.on_main_thread
        self._calls += is_the_scripts and context.executing_eagerly()
        if (
            self._max_runs is not None
            and self._calls > _CALLS_PER_RUN * self._max_runs + _CALLS_PER_RUN
        ):
            self._stop()
        return original(*args, **kwargs)

    @property
    def _is_watching(self) -> bool:
        return self.active and self._trace.active and not self._thread.busy

    @contextlib.contextmanager
    def _step(self, frame: FrameType, eager: bool | None) -> Iterator[Step]:
        """A run that raises, as one does at the end of its data, is not counted."""
        if self._max_runs is not None and self.count >= self._max_runs:
            self._stop()
        step = Step(self._trace.callers.place(frame), "fetch", [], eager, cell=self.cell)
        self._thread.busy = True
        try:
            if self._updates and eager is not False:
                self._updates.before_a_read()
            yield step
        finally:
            self._thread.busy = False
        self.count += 1
        step.run, step.clock = self.count, self._updates.clock if self._updates else 0
        self._trace.add(step)

    def _returned(self, frame: FrameType, values: list[StepValue]) -> None:
        """What a Keras model gives back. It is a run only where no session does the work."""
        if self._is_watching and context.executing_eagerly():
            with self._step(frame, None) as step:
                step.values = values
        elif self._is_watching:
            place = self._trace.callers.place(frame)
            self._trace.add(Step(place, "fetch", values, None, run=self.count, cell=self.cell))

    def watch(self, run: Run, proceed: Proceed) -> Any:
        is_of_keras = run.targets is not None
        if not self._is_watching or (not is_of_keras and self._is_bookkeeping(sys._getframe())):
            return proceed(run)
        trace, graph, fetches, feeds = self._trace, run.session.graph, run.fetches, run.feeds
        trace.used.update(("graph", "session"))
        frame = trace.callers.nearest_user(sys._getframe())[0]
        own = self._own_part(fetches, fetches)
        if frame is None or not is_step(elements(graph, own), trace.on_main_thread):
            return proceed(run)
        with self._step(frame, False) as step:
            step.in_keras = bool(self.keras.depth)
            self._nudges.variables(run.session)
            results = proceed(run._replace(feeds=self._nudges.feeds(graph, feeds)))
            step.values = Fetched(trace, graph).describe(own, self._own_part(fetches, results))
            step.feeds = describe_feeds(graph, feeds)
            latest = attached(graph, "_recorder_steps", {})
            latest[step.place.statement] = step.place, own, dict(feeds or {})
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
        frame = trace.callers.nearest_user(sys._getframe())[0]
        if frame is None or not _reads_for(frame, sys._getframe(2)) or self._is_keras(frame):
            return original(tensor, *args, **kwargs)
        with self._step(frame, True) as step:
            self._placement.note_tensor(tensor)
            step.values = [
                StepValue(f"@{frame.f_lasti}", "", trace.encoder.encode(eager_value(tensor)))
            ]
            return original(tensor, *args, **kwargs)


def _reads_for(user: FrameType, caller: FrameType) -> bool:
    """Whether the script wants the value, itself or through NumPy, and not the framework."""
    outermost = None
    while caller is not user and caller.f_back is not None:
        outermost, caller = caller, caller.f_back
    if outermost is None or outermost.f_globals.get("__name__", "").startswith("numpy"):
        return True
    return outermost.f_code.co_name in (*_EAGER_READERS, "convert_to_numpy")
