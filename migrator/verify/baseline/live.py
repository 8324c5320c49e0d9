"""The original of a test file, run for each question."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.reading import Recording
from migrator.verify.run.file_runs import FileRuns
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side


class LiveBaseline(FileRuns):
    def __init__(
        self, side: Side, job: Job, workspace: Path, cache: RecordingCache | None = None
    ) -> None:
        super().__init__(side, job, workspace)
        self._cache = cache

    def _record_first(self) -> Recording:
        if self.job.only == []:
            return Recording(collected=[])
        return self.side.record(self.job, self._workspace, self._cache)

    def _own_names(self, names: Iterable[str]) -> Mapping[str, str]:
        return {name: name for name in names}
