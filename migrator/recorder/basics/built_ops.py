"""Notes which ops the code under test builds, and that a test traces or calls a function."""

from __future__ import annotations

import os
import sys
from types import CodeType
from typing import Any

from tensorflow.python.eager import function
from tensorflow.python.framework import ops

from .callers import Callers, file_of
from .hooks import Function, around, attached
from .modes import Modes

_IDS = "_recorder_library_ops"
_OF_TF_FUNCTION = ("function.py", "def_function.py", "polymorphic_function.py", "wrap_function.py")
CONCRETE_FUNCTION = sys.modules.get(
    "tensorflow.python.eager.polymorphic_function.concrete_function", function
).ConcreteFunction


def install(callers: Callers, passes: Modes) -> None:
    @around(ops.Graph, "_create_op_helper")
    def create_op(original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
        frame = callers.nearest_user(sys._getframe(2))[0]
        if frame is not None and not callers.is_test_code(file_of(frame)):
            attached(graph, _IDS, set()).add(op._id)
        if graph.building_function:
            passes.modes.add("traced")
        return original(graph, op, *args, **kwargs)

    @around(CONCRETE_FUNCTION, "_call_flat")
    def call(original: Function, *args: Any, **kwargs: Any) -> Any:
        passes.modes.add("traced")
        return original(*args, **kwargs)


def is_of_tf_function(code: CodeType) -> bool:
    return os.path.basename(code.co_filename) in _OF_TF_FUNCTION


def library_ops(graph: Any) -> set[int]:
    return getattr(graph, _IDS, set())
