"""Notes the values inside a model, to find the first place where two runs part."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np
import tensorflow
from tensorflow.python.eager import backprop, context
from tensorflow.python.framework import ops
from tensorflow.python.ops import gradients_util
from tensorflow.python.training import optimizer

from ....recording.events import Place
from ....recording.lockstep import INPUTS, REARRANGE, Inner
from ...basics.hooks import Function, around, attached, on_import
from ...trace import Trace
from ..sessions import Run, operations_of

_CALLS = "_recorder_calls"
_VARIABLES = ("VariableV2", "VarHandleOp")
_NOT_COMPUTED = (*_VARIABLES, "Const", "Identity", "ReadVariableOp", "PyFunc", "StopGradient")
_MOST_PER_RUN = 2000
_MOST_EAGER = 50_000


class InnerValues:
    def __init__(self, trace: Trace) -> None:
        self.clock = 0
        self.is_tracing = False  # Eager ops.
        self._trace = trace
        self._backwards = 0  # Within a gradient or an update.
        self._count = 0
        around(ops.Graph, "_create_op_helper")(self._create_op)
        around(gradients_util, "_GradientsHelper")(self._leave_out)
        around(optimizer.Optimizer, "apply_gradients")(self._leave_out)
        around(backprop.GradientTape, "gradient")(self._leave_out)

    @contextlib.contextmanager
    def left_out(self) -> Iterator[None]:
        self._backwards += 1
        try:
            yield
        finally:
            self._backwards -= 1

    def _leave_out(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        with self.left_out():
            return original(*args, **kwargs)

    def _create_op(self, original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
        is_forward = not (self._backwards or graph.building_function)
        user = self._trace.callers.nearest_user(sys._getframe(2))[0] if is_forward else None
        if user is not None:
            attached(graph, _CALLS, {})[op._id] = (id(user), user.f_lasti), *self._where(user)
        return original(graph, op, *args, **kwargs)

    def _where(self, user: FrameType) -> tuple[Place, str]:
        callers = self._trace.callers
        function = user.f_code.co_name
        return callers.place_in_model(user), callers.layer_under(user) or function * (
            function[0] != "<"
        )

    def wanted_of(self, run: Run) -> list[tuple[Any, Inner]]:
        """The tensors of a run that one call of the project's hands to another."""
        graph = run.session.graph
        calls = getattr(graph, _CALLS, {})
        needed = _needed_ops(graph, run)
        found: list[tuple[Any, Inner]] = []
        sources: dict[Any, set[int]] = {}  # By the name of a tensor.
        with_weights: set[str] = set()
        computes: dict[Any, str] = {}  # By call, the last of its ops that does.
        for op in (op for op in needed if op._id in calls):
            own = {number for each in op.inputs for number in sources.get(each.name, ())}
            is_weighted = op.type in _VARIABLES or any(t.name in with_weights for t in op.inputs)
            call, place, within = calls[op._id]
            if op.type not in REARRANGE and op.type not in _NOT_COMPUTED:
                computes[call] = op.type
            name = op.type if op.type in INPUTS else computes.get(call, op.type)
            for tensor in op.outputs:
                sources[tensor.name] = own
                with_weights.update([tensor.name] * is_weighted)
                users = [calls[each._id][0] for each in tensor.consumers() if each._id in calls]
                is_handed_on = not users or any(each != call for each in users)
                if is_handed_on and _can_be_read(tensor) and len(found) < _MOST_PER_RUN:
                    self._count += 1
                    known = self._count, sorted(own), is_weighted, within
                    found.append((tensor, Inner(place, name, self.clock, 0, [], *known)))
                    sources[tensor.name] = {self._count}
        return found

    def note(self, inner: Inner, value: Any) -> None:
        wide = np.nan_to_num(np.asarray(value, np.float64), nan=1e30, posinf=1e30, neginf=-1e30)
        inner.size = int(wide.size)
        inner.sums = [float(each.sum()) for each in (wide, np.abs(wide), np.square(wide))]
        self._trace.add(inner)

    def watch_eager_ops(self) -> None:
        """Functions then run op by op."""
        tensorflow.config.run_functions_eagerly(True)
        context.context().add_op_callback(self._note_op)
        on_import(
            "keras.src.optimizers.base_optimizer",
            lambda module: around(module.BaseOptimizer, "apply")(self._leave_out),
        )

    def _note_op(
        self, op_type: str, inputs: Any, _: Any, outputs: Any, *__: Any, **___: Any
    ) -> None:
        if not self.is_tracing or self._backwards or op_type in _NOT_COMPUTED:
            return
        user = self._trace.callers.nearest_user(sys._getframe())[0]
        for name, tensors in (("Placeholder", inputs), (op_type, outputs or ())):
            for tensor in tensors if user and self._count < _MOST_EAGER else ():
                is_new = isinstance(tensor, ops.EagerTensor) and not hasattr(
                    tensor, "_recorder_seen"
                )
                if user and is_new and tensor.dtype.is_floating:
                    tensor._recorder_seen = True
                    self._count += 1
                    place, within = self._where(user)
                    inner = Inner(place, name, self.clock, 0, [], self._count, within=within)
                    self.note(inner, tensor._numpy())


def _needed_ops(graph: Any, run: Run) -> list[Any]:
    """In the order of their making. What is fed needs nothing before it."""
    fed = set(operations_of(graph, list(run.feeds or ())))
    found: dict[int, Any] = {}
    waiting = list(operations_of(graph, run.fetches))
    while waiting:
        op = waiting.pop()
        if op._id not in found and not (op in fed and len(op.outputs) > 1):
            found[op._id] = op
            waiting += [] if op in fed else [*(each.op for each in op.inputs), *op.control_inputs]
    return [found[number] for number in sorted(found)]


def _can_be_read(tensor: Any) -> bool:
    op = tensor.op
    loop = op._get_control_flow_context()
    is_in_the_open = (
        loop is None or (op.type == "Exit" and loop.outer_context is None)
    ) and op.graph.is_fetchable(op)
    is_plain = tensor.dtype.is_floating and not tensor.dtype._is_ref_dtype
    is_computed = op.type not in _NOT_COMPUTED and "Switch" not in op.type
    return bool(
        is_in_the_open
        and is_plain
        and is_computed
        and (tensor.value_index == 0 or tensor.consumers())
    )
