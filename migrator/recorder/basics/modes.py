"""Notices in which modes a test makes its checks, and whether it makes any in both."""

from __future__ import annotations

import hashlib
import inspect
import sys
from typing import Any, Callable

from tensorflow.python.eager import context
from tensorflow.python.framework import test_util

from ...recording.events import Check, Event, ExpectedError, Fetch
from ...recording.records import Passes
from .callers import Callers
from .hooks import Function, around


class Modes:
    def __init__(self, callers: Callers) -> None:
        self._callers = callers
        self.start_test()

    def start_test(self) -> None:
        self.modes: set[str] = set()  # Of "graph", "eager" and "traced".
        self._both_at: tuple[str, int] | None = None
        self._first_modes: dict[tuple[str, int], str] = {}
        self._checks: set[tuple[Any, ...]] = set()

    def note(self, event: Event) -> None:
        if type(event) in (Check, ExpectedError, Fetch):
            mode = "eager" if context.executing_eagerly() else "graph"
            line = event.place.path, event.place.line
            self.modes.add(mode)
            if self._first_modes.setdefault(line, mode) != mode:
                self._both_at = self._both_at or line
            if not isinstance(event, Fetch):
                self._checks.add(event.place.statement)

    def summary(self, used: list[str], first_use: tuple[str, int] | None) -> Passes:
        checks = hashlib.sha1(repr(sorted(self._checks)).encode()).hexdigest()
        return Passes(
            used, first_use, sorted(self.modes), self._both_at, checks * bool(self._checks)
        )

    def watch_the_decorator(self, on_eager_pass: Callable[[], None]) -> None:
        """`run_in_graph_and_eager_modes` has several names, some bound before any hook is set."""

        @around(context, "eager_mode")
        def enter(original: Function) -> Any:
            caller = sys._getframe(2)
            is_tensorflows = caller.f_code.co_filename == test_util.__file__
            if is_tensorflows and "graph_for_eager_test" in caller.f_code.co_varnames:
                case = caller.f_locals["self"]
                tests = caller.f_locals["f"], getattr(case, case._testMethodName)
                codes = [getattr(inspect.unwrap(each), "__code__", None) for each in tests]
                code = next(filter(None, codes), caller.f_code)
                self._both_at = self._callers.relative(code.co_filename), code.co_firstlineno
                on_eager_pass()
            return original()
