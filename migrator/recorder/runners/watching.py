"""What is watched in every job, be it a test file or a script."""

from __future__ import annotations

import faulthandler
import os
import time

from ...recording.format import STACKS
from ...recording.job import Job
from ...recording.output import shortened
from ...recording.records import Done, Ending
from ..assertions.assert_ops import AssertOps
from ..trace import Trace
from ..watch import devices
from ..watch.files_read import FilesRead
from ..watch.generators import Generators
from ..watch.placement import Placement
from ..watch.randomness import Randomness
from ..watch.variables import Variables


class Watching:
    def __init__(self, job: Job, trace: Trace, embedded: bool, scratch: str) -> None:
        self.job, self._trace = job, trace
        self._stacks = os.open(os.path.join(job.folder, STACKS), os.O_WRONLY | os.O_CREAT)
        faulthandler.enable(self._stacks)
        self._files_read = FilesRead(trace, scratch)
        self._generators = Generators(trace.callers, job.python_seed)
        self._randomness = Randomness(job, embedded, self._generators)
        self._placement = Placement(job, trace.callers)
        self._variables = Variables(trace)
        self._assert_ops = AssertOps(trace)
        self._started = 0.0

    def _arm_watchdog(self, seconds: float) -> None:
        # Its thread is written in C, so it fires even while native code holds the GIL.
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._stacks)

    def start_test(self, name: str) -> None:
        self._trace.start_test(name)
        self._arm_watchdog(self.job.timeout_of(name))
        self._randomness.start_test(name)
        self._placement.start_test()
        self._started = time.monotonic()

    def _ending(self, outcome: str, message: str, detail: str) -> Ending:
        ending = Ending(outcome, shortened(message), shortened(detail))
        ending.seconds = time.monotonic() - self._started
        ending.placed, ending.draws = self._placement.end_test(), self._randomness.end_test()
        return ending

    def finish(self) -> None:
        self._trace.write(Done(self._files_read.summary(), devices.is_lost(self.job)))
