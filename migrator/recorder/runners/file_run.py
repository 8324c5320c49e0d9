"""Sets the hooks for one test file, and records each test from its start to its end."""

from __future__ import annotations

import faulthandler
import os
import time
from collections.abc import Sequence
from typing import Any

from ...recording.job import IMPORT_SECONDS, STACKS, Job
from ..assertions import library_asserts, statements
from ..assertions.assert_ops import Guards
from ..basics import built_ops
from ..trace import Trace
from ..watch import collections_read, coverage, devices, fetches, gradient_shapes, placement
from ..watch.device_scopes import DeviceScopes
from ..watch.files_read import Inputs
from ..watch.randomness import Draws
from ..watch.sessions import watch_runs
from ..watch.unknown_shapes import UnknownShapes
from ..watch.variables import Variables
from .case_names import absl_alias


class FileRun:
    """What a test runner tells the recorder as it goes through a file."""

    def __init__(self, job: Job, trace: Trace, embedded: bool, scratch: str) -> None:
        self.job = job
        self._trace = trace
        self._stacks = os.open(os.path.join(job.folder, STACKS), os.O_WRONLY | os.O_CREAT)
        faulthandler.enable(self._stacks)
        self._arm_watchdog(max(job.timeout, IMPORT_SECONDS))
        self._inputs = Inputs(trace, scratch)
        self._draws = Draws(job, embedded)
        self._placement = placement.Placement(job, trace.callers)
        fetches.install(trace, self._placement, self._inputs)
        collections_read.install(trace)
        library_asserts.install(trace)
        coverage.install(job)
        coverage.watch_copies()
        statements.install(trace)
        self._variables = Variables(trace)
        watch_runs(trace, Guards(trace), self._variables)
        trace.passes.watch_the_decorator(self._draws.start_pass)
        trace.static_shapes.install()
        built_ops.install(trace.callers, trace.passes)
        gradient_shapes.install(trace)
        self._unknown_shapes = UnknownShapes(trace)
        self._device_scopes = DeviceScopes(trace)
        self._started = 0.0

    def _arm_watchdog(self, seconds: float) -> None:
        # Its thread is written in C, so it fires even while native code holds the GIL.
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._stacks)

    def collected(
        self, tests: list[tuple[str, int, type | None]], aliases: dict[str, str]
    ) -> set[str]:
        """Takes each test's name, line and class, and returns the names of those to run."""
        listed = [
            {"name": name, "line": line, "alias": aliases.get(name) or absl_alias(name, owner)}
            for name, line, owner in tests
            if not _is_phantom(name, owner)
        ]
        if self.job.only is not None:
            only = set(self.job.only)
            listed = [test for test in listed if _names_of(test) & only]
        self._trace.write("collected", tests=listed)
        for owner in {owner for _, _, owner in tests if owner}:
            library_asserts.watch_class(self._trace, owner)
        library_asserts.watch_mocks(self._trace)
        coverage.take()  # What ran on import is no test's.
        if self.job.action == "collect":
            return set()
        return {str(test["name"]) for test in listed} - set(self.job.done)

    def not_collected(self, outcome: str, message: str, detail: str) -> None:
        self._trace.write("not-collected", outcome=outcome, message=message, detail=detail)

    def start_test(self, name: str) -> None:
        self._trace.start_test(name)
        self._arm_watchdog(self.job.timeout_of(name))
        self._unknown_shapes.start_test()
        self._device_scopes.start_test()
        self._draws.start_test(name)
        self._placement.start_test()
        self._started = time.monotonic()

    def end_test(
        self, outcome: str, message: str, detail: str, expected_output: Sequence[Any] = ()
    ) -> None:
        ran_on = self._placement.end_test()
        self._variables.end_test()
        self._unknown_shapes.end_test()
        self._device_scopes.end_test()
        self._trace.end_test(
            scrambled=self._trace.probe.scrambled,
            seconds=time.monotonic() - self._started,
            outcome=outcome,
            message=message,
            detail=detail,
            ran_on=ran_on,
            ops_on_cpu=sorted(self._placement.ops_on_cpu),
            lifted_a_pin=self._placement.lifted_a_pin,
            draws=self._draws.given,
            eager_random_ops=self._draws.eager_ops,
            graph_random_ops=self._draws.graph_ops,
            reseeded=self._draws.reseeded,
            drew_in_python=self._draws.drew_in_python(),
            statements=coverage.take(),
            expected_output=expected_output,
        )
        self._arm_watchdog(max(self.job.timeout, IMPORT_SECONDS))

    @property
    def test_checked_something(self) -> bool:
        return self._trace.events_in_test > 0

    def finish(self) -> None:
        self._trace.write(
            "done", inputs=self._inputs.summary(), lost_device=devices.is_lost(self.job)
        )


def _names_of(test: dict[str, Any]) -> set[str]:
    """All that select a test: `Class`, `Class::test`, `Class::test[1]` and its alias."""
    parts = test["name"].partition("[")[0].split("::")
    return {test["name"], test["alias"], *("::".join(parts[: n + 1]) for n in range(len(parts)))}


def _is_phantom(name: str, owner: type | None) -> bool:
    """`TestCase.test_session` opens a session, and only looks like a test."""
    return name.endswith("::test_session") and hasattr(owner, "cached_session")
