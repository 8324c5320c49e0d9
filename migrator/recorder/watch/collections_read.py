"""Notes when the project's code reads a graph's collections.

Eagerly most of them stay empty, so such code finds nothing, and a test may pass for that reason.
"""

from __future__ import annotations

import re
import sys
from types import FrameType
from typing import Any

from tensorflow.python.framework import ops

from ..basics.hooks import Function, around
from ..trace import Trace

# These hand the collection on. Other code of TensorFlow's reads one for its own ends.
_HANDS_ON = re.compile(
    r"get_collection(_ref)?|\w+_variables|get_variables\w*|get_\w*loss(es)?"
    r"|hooked|new_func|error_handler|func_with_args"
)


def install(trace: Trace) -> None:
    def read(original: Function, graph: Any, *args: Any, **kwargs: Any) -> Any:
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and not trace.callers.is_users_file(frame.f_code.co_filename):
            frame = frame.f_back if _HANDS_ON.fullmatch(frame.f_code.co_name) else None
        if frame is not None:
            trace.note_use("graph")
        return original(graph, *args, **kwargs)

    for name in ("get_collection", "get_collection_ref"):
        around(ops.Graph, name)(read)
