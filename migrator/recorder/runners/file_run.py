"""Sets the hooks for one test file, and records each test from its start to its end."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...recording.job import IMPORT_SECONDS, Job
from ...recording.output import shortened
from ...recording.records import Collected, Collection, Ending
from ..assertions import library_asserts, statements
from ..basics import built_ops
from ..trace import Trace
from ..watch import collections_read, coverage, fetches, gradient_shapes
from ..watch.device_scopes import DeviceScopes
from ..watch.random_numbers import RandomNumbers
from ..watch.sessions import watch_sessions
from ..watch.unknown_shapes import UnknownShapes
from .case_names import absl_alias
from .watching import Watching


class FileRun(Watching):
    """What a test runner tells the recorder as it goes through a file."""

    def __init__(self, job: Job, trace: Trace, embedded: bool, scratch: str) -> None:
        super().__init__(job, trace, embedded, scratch)
        self._arm_watchdog(max(job.timeout, IMPORT_SECONDS))
        fetches.install(trace, self._placement, self._files_read)
        collections_read.install(trace)
        library_asserts.install(trace)
        coverage.install(job)
        coverage.watch_copies()
        statements.install(trace)
        trace.passes.watch_the_decorator(self._randomness.start_pass)
        trace.static_shapes.install()
        built_ops.install(trace.callers, trace.passes)
        gradient_shapes.install(trace)
        self._unknown_shapes = UnknownShapes(trace)
        self._device_scopes = DeviceScopes(trace)
        watchers = self._unknown_shapes.watch, self._variables.watch, self._assert_ops.watch
        self._random = RandomNumbers(trace, seeded_too=False) if job.replayed else None
        of_random = [self._random.watch] if self._random else []
        watch_sessions(*watchers, partial(fetches.watch, trace), *of_random)

    def collected(
        self, tests: list[tuple[str, int, type | None]], aliases: dict[str, str]
    ) -> set[str]:
        """Takes each test's name, line and class, and returns the names of those to run."""
        listed = [
            Collected(name, line, aliases.get(name) or absl_alias(name, owner))
            for name, line, owner in tests
            if not _is_phantom(name, owner)
        ]
        listed = [test for test in listed if test.is_in(self.job.only)]
        self._trace.write(Collection(listed))
        for owner in {owner for _, _, owner in tests if owner}:
            library_asserts.watch_class(self._trace, owner)
        library_asserts.watch_mocks(self._trace)
        coverage.take()  # What ran on import is no test's.
        if self.job.action == "collect":
            return set()
        return {test.name for test in listed} - set(self.job.done)

    def not_collected(self, outcome: str, message: str, detail: str) -> None:
        self._trace.write(Ending(outcome, shortened(message), shortened(detail)))

    def start_test(self, name: str) -> None:
        self._unknown_shapes.start_test()
        self._device_scopes.start_test()
        if self._random:
            self._random.start(self.job.replayed.get(name))
        super().start_test(name)

    def end_test(
        self, outcome: str, message: str, detail: str, expected_output: Sequence[Any] = ()
    ) -> None:
        ending = self._ending(outcome, message, detail)
        if self._random:
            self._random.flush()
        self._variables.end_test()
        self._unknown_shapes.end_test()
        self._device_scopes.end_test()
        ending.scrambled, ending.statements = self._trace.probe.scrambled, coverage.take()
        ending.expected_output = list(expected_output)
        self._trace.end_test(ending)
        self._arm_watchdog(max(self.job.timeout, IMPORT_SECONDS))

    @property
    def test_checked_something(self) -> bool:
        return self._trace.events_in_test > 0


def _is_phantom(name: str, owner: type | None) -> bool:
    """`TestCase.test_session` opens a session, and only looks like a test."""
    return name.endswith("::test_session") and hasattr(owner, "cached_session")
