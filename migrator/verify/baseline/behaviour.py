"""All that the checker can ask about what the original of a test file does."""

from collections.abc import Iterable
from typing import Protocol

from migrator.recording.job import Job
from migrator.recording.reading import Recording, TestRun
from migrator.verify.run.upsets import PLAIN, Probes, Upset


class Baseline(Protocol):
    """A test is left out of an answer that is not known for it."""

    job: Job

    @property
    def first(self) -> Recording: ...

    @property
    def device(self) -> str:
        """Where it ran, which for a recording need not be where the job says."""

    @property
    def need_the_cpu(self) -> set[str]:
        """The tests that are not broken, but that this device cannot run."""

    def passing(self, names: Iterable[str], upset: Upset = PLAIN) -> dict[str, TestRun]: ...

    def probed(self, names: list[str], probes: Probes, timeout: float) -> dict[str, TestRun]: ...

    def statement(self, path: str, line: int) -> tuple[int, str]:
        """The first line and the text of the one there."""

    def start_over_with_all_values(self) -> None: ...
