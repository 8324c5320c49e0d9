"""All that the checker can ask about what an original does. Nothing else runs one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.reading import Recording, TestRun
from migrator.verify.run.device_failures import beyond_the_device
from migrator.verify.run.file_runs import FileRuns
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side
from migrator.verify.run.upsets import AS_WRITTEN, ON_CPU


class Baseline(FileRuns):
    """Of one test file."""

    def __init__(
        self, side: Side, job: Job, workspace: Path, cache: RecordingCache | None = None
    ) -> None:
        super().__init__(side, job, workspace)
        self._cache = cache
        self._need_the_cpu: set[str] | None = None

    def _record_first(self) -> Recording:
        if self.job.only == []:
            return Recording(collected=[])
        return self.side.record(self.job, self._workspace, self._cache)

    def _own_names(self, names: Iterable[str]) -> Mapping[str, str]:
        return {name: name for name in names}

    @property
    def need_the_cpu(self) -> set[str]:
        """The tests that are not broken, but that this device cannot run."""
        if self._need_the_cpu is None:
            beyond = beyond_the_device(
                self.job.device, self.first.tests, lambda names: self.passing(names, AS_WRITTEN)
            )
            self._need_the_cpu = set(self.passing(sorted(beyond), ON_CPU))
        return self._need_the_cpu

    def taking_seeds(self, seeds: dict[str, list[list[int]]]) -> dict[str, TestRun]:
        """The tests that pass with these, which they keep in all later runs."""
        self.job = replace(self.job, replay=seeds)
        return self.passing(seeds)
