"""Notices when `run_in_graph_and_eager_modes` turns from its graph pass to its eager one."""

from __future__ import annotations

import sys
from typing import Any, Callable

from tensorflow.python.eager import context
from tensorflow.python.framework import test_util

from .hooks import Function, around


def watch_passes(on_eager_pass: Callable[[], None]) -> None:
    """The decorator itself is known under several names, some bound before any hook is set."""

    @around(context, "eager_mode")
    def enter(original: Function) -> Any:
        caller = sys._getframe(2)
        is_tensorflows = caller.f_code.co_filename == test_util.__file__
        if is_tensorflows and "graph_for_eager_test" in caller.f_code.co_varnames:
            on_eager_pass()
        return original()
