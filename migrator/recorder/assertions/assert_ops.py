"""Records the assertions that TensorFlow makes for a test: `tf.debugging.assert_*` and kin.

Eagerly one checks on the spot. In a graph it counts only once a session has run it.
"""

from __future__ import annotations

import functools
import inspect
import sys
from typing import Any

import tensorflow
from tensorflow.python.eager import context
from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.ops import array_ops, check_ops, control_flow_ops, numerics

from ...recording.events import AssertOp
from ..basics.encoder import NOT_COMPARED, known_value
from ..basics.hooks import Function, around, attached
from ..trace import Trace
from ..watch.sessions import NewOps, Proceed, Run

_SAME_CHECK = {"assert_all_finite": "check_numerics", "verify_tensor_all_finite": "check_numerics"}
_OPERANDS = {"condition": "x", "tensor": "x", "t": "x", "x": "x", "y": "y"}
_OPERANDS.update({key: key for key in ("rtol", "atol", "rank", "ranks", "tf_type", "shape")})


class AssertOps:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._building: list[AssertOp] | None = None
        self._new_ops = NewOps()

        @around(ops.Graph, "_create_op_helper")
        def create_op(original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
            if self._building is not None:
                attached(graph, "_recorder_guards", {})[op._id] = self._building
            return original(graph, op, *args, **kwargs)

        names = [name for name in vars(check_ops) if name.startswith("assert_")]
        roots = (tensorflow, tensorflow.compat.v1, tensorflow.compat.v2)
        owners = [*roots, *(root.debugging for root in roots)]
        owners += [check_ops, control_flow_ops, array_ops, numerics]
        owners += [getattr(check_ops, "control_flow_assert", None)]  # TensorFlow 2.
        for owner in owners:
            for name in (*names, *_SAME_CHECK, "Assert", "check_numerics", "ensure_shape"):
                original = getattr(owner, name, None)
                if original is not None and not hasattr(original, "is_recorded"):
                    setattr(owner, name, self._hook(name, original))

    def _hook(self, name: str, original: Function) -> Function:
        trace = self._trace
        name = _SAME_CHECK.get(name, name[: -len("_v2")] if name.endswith("_v2") else name)

        @functools.wraps(original)
        def guard(*args: Any, **kwargs: Any) -> Any:
            frame: Any = sys._getframe(1)
            while ".autograph." in frame.f_globals.get("__name__", ""):
                frame = frame.f_back
            if not trace.active or not trace.callers.is_users_file(frame.f_code.co_filename):
                return original(*args, **kwargs)
            place = trace.callers.place(frame)
            operands = self._operands(original, args, kwargs)
            event = AssertOp(place, name, operands, trace.callers.is_library_at_work(frame))
            graph = None if context.executing_eagerly() else ops.get_default_graph()
            if graph is None or graph.building_function or graph._get_control_flow_context():
                event.may_go |= graph is not None
                trace.add(event)
                return original(*args, **kwargs)
            # It has run once any op of its own has.
            self._building = [event]
            try:
                return original(*args, **kwargs)
            finally:
                self._building = None

        guard.is_recorded = True  # type: ignore[attr-defined]
        return guard

    def _operands(self, function: Function, args: Any, kwargs: dict[str, Any]) -> list[Any]:
        given = {**dict(zip(inspect.signature(function).parameters, args)), **kwargs}
        operands = {_OPERANDS[key]: value for key, value in given.items() if key in _OPERANDS}
        keys = sorted(key for key, value in operands.items() if value is not None)
        return [
            self._trace.encoder.encode(each)
            for each in (keys, *map(_known, map(operands.get, keys)))
        ]

    def watch(self, run: Run, proceed: Proceed) -> Any:
        waiting = getattr(run.session.graph, "_recorder_guards", None)
        if not self._trace.active or waiting is None:
            return proceed(run)
        new_ops = self._new_ops.of(run)
        results = proceed(run)
        self._new_ops.have_run(run, new_ops)
        for op_id in sorted(op._id for op in new_ops):
            events = waiting.get(op_id)
            if events:
                self._trace.add(events.pop())
        return results


def _known(value: Any) -> Any:
    known = known_value(value) if tensor_util.is_tensor(value) else value
    return NOT_COMPARED if known is None else known
