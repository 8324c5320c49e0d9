"""Notices each update of the weights, in a session, in a function or eagerly."""

from __future__ import annotations

import re
import sys
from types import FrameType
from typing import Any, Callable

import numpy as np
from tensorflow.python.eager import backprop, context, execute, tape
from tensorflow.python.framework import ops
from tensorflow.python.util import nest

from ....recording.events import Place, Step, StepValue
from ....recording.lockstep import Lockstep, Trained, Update
from ...basics.built_ops import CONCRETE_FUNCTION
from ...basics.encoder import eager_value
from ...basics.hooks import Function, around
from ...trace import Trace
from ..random_numbers import RandomNumbers
from ..sessions import Proceed, Run, ancestors, operations_of
from ..variables import MAY_WRITE
from .checkpoints import Checkpoints
from .gradients import Gradients
from .inner_values import InnerValues
from .states import Changes, Follower, Leader
from .weights import Watched, Weights

stop_recording = sys.modules.get("tensorflow.python.eager.record", tape).stop_recording
_WRITES = re.compile("Assign|Scatter|Apply")
_LARGEST_SEEN = 1 << 20  # Of what a function returns, in elements.


class Updates:
    def __init__(self, trace: Trace, asked: Lockstep, stop: Callable[[], None]) -> None:
        self._trace, self._asked, self._stop = trace, asked, stop
        self._role = Follower(asked) if asked.plan else Leader(asked)
        self._weights = Weights(trace, self._role.first_value)
        self._gradients = Gradients(trace, self._weights)
        self._inner = InnerValues(trace)
        self._checkpoints = Checkpoints(trace, self._weights) if asked.plan else None
        self._random = RandomNumbers(trace, seeded_too=True)
        self._random.start(asked.replay)
        self._count = 0
        self._changing: set[int] = set()
        self._unjudged: set[Watched] = set()
        self._may_have_changed = self._is_busy = False
        self._writers: dict[Any, set[int]] = {}  # By what a run fetches, the ops that may write.
        self._traced: set[Any] = set()
        around(CONCRETE_FUNCTION, "_call_flat")(self._call)
        around(backprop.GradientTape, "__enter__")(self._enter_tape)
        around(backprop.GradientTape, "__exit__")(self._leave_tape)
        around(getattr(execute, "pywrap_tfe", None), "TFE_Py_FastPathExecute")(self._execute)

    @property
    def clock(self) -> int:
        return self._role.clock

    def start(self) -> None:
        if self._asked.traces_from is not None and context.executing_eagerly():
            self._inner.watch_eager_ops()
            self._keep_time()

    def watch(self, run: Run, proceed: Proceed) -> Any:
        if self._is_busy or not (self._trace.active and self._trace.on_main_thread):
            return proceed(run)
        graph = run.session.graph
        fetched = frozenset(operations_of(graph, [run.fetches, run.targets or []]))
        if fetched not in self._writers:
            needed = ancestors(fetched, set())
            self._writers[fetched] = {op._id for op in needed if MAY_WRITE.search(op.type)}
        wanted = self._inner.wanted_of(run) if self._is_worth_tracing(run, fetched) else []
        if wanted:
            results, values = proceed(run._replace(fetches=[run.fetches, [t for t, _ in wanted]]))
            for (_, inner), value in zip(wanted, values):
                self._inner.note(inner, value)
        else:
            results = proceed(run)
        has_changed = bool(self._writers[fetched]) and self._look(
            run.session, self._writers[fetched]
        )
        self._random.flush(self.clock, has_changed)
        return results

    def _is_worth_tracing(self, run: Run, fetched: Any) -> bool:
        """The first run of each statement."""
        user = self._trace.callers.nearest_user(sys._getframe())[0]
        key = user and (self._trace.callers.place(user).statement, fetched)
        is_asked = self._asked.room or self._asked.traces_from is not None
        is_first = bool(is_asked and key and run.targets is None and key not in self._traced)
        self._traced.add(key)
        return is_first

    def before_a_read(self) -> None:
        """Eager code shows no end of an update, so we look wherever one has surely ended."""
        if self._may_have_changed and not self._is_busy and self._trace.on_main_thread:
            self._look(None, set())
        self._random.flush(self.clock)

    def _execute(self, original: Function, *args: Any) -> Any:
        self._may_have_changed |= not self._is_busy and bool(_WRITES.search(str(args[1])))
        return original(*args)

    def _enter_tape(self, original: Function, opened: Any) -> Any:
        if context.executing_eagerly() and not self._random.trains:
            self.before_a_read()
            self._random.trains = opened._recorder_is_outermost = True
        return original(opened)

    def _leave_tape(self, original: Function, opened: Any, *args: Any) -> Any:
        self._random.trains &= not getattr(opened, "_recorder_is_outermost", False)
        return original(opened, *args)

    def _call(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        is_outermost = context.executing_eagerly() and self._trace.on_main_thread
        if self._is_busy or not (is_outermost and self._trace.active):
            return original(*args, **kwargs)
        self.before_a_read()
        self._is_busy = True
        try:
            results = original(*args, **kwargs)
        finally:
            self._is_busy = False
        has_changed = self._look(None, set())
        self._random.flush(self.clock, has_changed)
        self._note_returned(sys._getframe(), results)
        return results

    def _note_returned(self, inner: FrameType, results: Any) -> None:
        user = self._trace.callers.nearest_user(inner)[0]
        tensors = [each for each in nest.flatten(results) if isinstance(each, ops.EagerTensor)]
        if user is not None and self._asked.plan and not self._unjudged:
            arrays = [eager_value(t) for t in tensors if t.shape.num_elements() <= _LARGEST_SEEN]
            encode = self._trace.encoder.encode
            values = [StepValue(str(n), "", encode(each)) for n, each in enumerate(arrays)]
            place = self._trace.callers.place(user)
            self._trace.add(Step(place, "returned", values, True, clock=self.clock))

    def _look(self, sess: Any, ran: set[int]) -> bool:
        """Whether a weight has changed."""
        self._is_busy = True
        try:
            with self._inner.left_out(), stop_recording():
                changes = self._changes(sess, ran)
                if changes:
                    self._update(sess, changes)
        finally:
            self._is_busy = self._may_have_changed = False
        return bool(changes)

    def _changes(self, sess: Any, ran: set[int]) -> Changes:
        changes = {}
        for each, value in self._weights.read(sess).items():
            is_initialized = sess is not None and each.variable.initializer._id in ran
            if each.held is None and (is_initialized or sess is None):
                each.initial = each.held = value
            elif each.held is None or value.tobytes() != each.held.tobytes():
                changes[each] = np.asarray(value)
        return changes

    def _update(self, sess: Any, changes: Changes) -> None:
        self._count += 1
        if self._asked.most_updates is not None and self._count > self._asked.most_updates:
            self._count -= 1
            self._stop()
        self._weights.updates = self._count
        since = {str(each.number): each.clock for each in changes}
        gradients = dict(self._gradients.latest)
        self._gradients.latest.clear()
        self._changing.update(each.number for each in changes)
        wanted = self._role.moved(changes, self._count)
        if self._asked.stops_after and self.clock > self._role.judged:
            self._stop()
        for each, value in changes.items():
            each.held = value
        if wanted is None:
            self._unjudged.update(changes if self.clock > self._role.judged else ())
        else:
            clock = max(each.clock for each in changes) if wanted else self.clock
            self._note(clock, changes, gradients, since)
            self._weights.set(sess, wanted)
        if isinstance(self._role, Follower):
            own = [each for each in self._weights.all if each.is_eager == (sess is None)]
            last = self._role.last_values(self._count, own)
            self._weights.set(sess, last)
            self._unjudged -= set(own if last else ())
        self._keep_time()

    def _keep_time(self) -> None:
        self._inner.clock, start = self.clock, self._asked.traces_from
        self._inner.is_tracing = start is not None and start - 1 <= self.clock <= start + 1

    def _note(self, clock: int, values: Changes, gradients: Changes, since: dict[str, int]) -> None:
        def encoded(arrays: Changes) -> dict[str, Any]:
            encode = self._trace.encoder.encode
            return {str(each.number): encode(arrays[each]) for each in arrays if each in values}

        user = self._trace.callers.nearest_user(sys._getframe())[0]
        optimizers = (self._gradients.optimizers.get(each) for each in gradients)
        place = next(
            filter(None, optimizers), self._trace.callers.place(user) if user else Place("")
        )
        self._trace.add(Update(place, "update", clock, encoded(values), encoded(gradients), since))

    def end(self, stopped: bool) -> None:
        if not stopped:
            self.before_a_read()
        self._random.flush(self.clock)
        if self._unjudged and self._asked.room:
            self._note(
                self.clock,
                {each: each.held for each in self._weights.all if each in self._unjudged},
                {},
                {},
            )
        if self._checkpoints:
            self._is_busy = True
            self._checkpoints.end()
        for watched in self._weights.all:
            self._trace.add(self._weights.described(watched))
        self._trace.add(
            Trained(Place(""), "", self._count, self._role.judged, sorted(self._changing))
        )
