"""Records the shape of the output of a gradient check. Only the old checker is told that shape."""

from __future__ import annotations

import sys
from typing import Any

from tensorflow.python.ops import gradient_checker, gradient_checker_v2

from ...recording.events import GradientCheck
from ...recording.values import Value
from ..basics.built_ops import library_ops
from ..basics.encoder import known_value
from ..basics.hooks import Function, around
from ..trace import Trace


def install(trace: Trace) -> None:
    def record(shape: list[int], is_told: bool, is_required: bool, value: Value = None) -> None:
        frame = trace.callers.nearest_user(sys._getframe())[0]
        if frame is not None:
            place = trace.callers.place(frame)
            trace.add(GradientCheck(place, "gradient check", shape, is_told, is_required, value))

    @around(gradient_checker, "_compute_dx_and_dy")
    def of_graph(original: Function, x: Any, y: Any, y_shape: Any) -> Any:
        result = original(x, y, y_shape)
        shape = result[1].shape.as_list()
        # The Jacobian shows the size. That is all there is to an op that keeps its input's shape.
        is_elementwise = not library_ops(y.graph) and x.shape.is_compatible_with(shape)
        says_more = not is_elementwise and not trace.static_shapes.was_read(y)
        is_first = not hasattr(y, "_recorder_checked")  # Of the checks of one output.
        y._recorder_checked = True
        record(shape=shape, is_told=True, is_required=says_more and is_first)
        return result

    @around(gradient_checker_v2, "_compute_gradient_list")
    def of_function(original: Function, function: Function, *args: Any) -> Any:
        outputs: list[Any] = []

        def watched(*given: Any) -> Any:
            output = function(*given)
            outputs.extend([] if outputs else [output])
            return output

        result = original(watched, *args)
        value = known_value(outputs[0])
        if value is not None:
            output = trace.encoder.encode(value)
            record(shape=list(value.shape), is_told=False, is_required=False, value=output)
        return result
