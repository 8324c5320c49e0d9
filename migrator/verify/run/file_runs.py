"""The runs of one test file on one side."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.reading import Recording, TestRun
from migrator.verify.run.device_failures import beyond_the_device
from migrator.verify.run.side import Side
from migrator.verify.run.statements import statements_in
from migrator.verify.run.upsets import AS_WRITTEN, ON_CPU, PLAIN, Probes, Upset


class FileRuns:
    """Recordings are kept in `workspace`. Tests are asked for by the names of their originals."""

    def __init__(self, side: Side, job: Job, workspace: Path) -> None:
        self.side, self.job, self._workspace = side, job, workspace
        self._first: Recording | None = None
        self._need_the_cpu: set[str] | None = None

    @property
    def first(self) -> Recording:
        """Of all the tests that were chosen."""
        self._first = self._first or self._record_first()
        return self._first

    def _record_first(self) -> Recording:
        raise NotImplementedError

    def _own_names(self, names: Iterable[str]) -> Mapping[str, str]:
        raise NotImplementedError

    @property
    def device(self) -> str:
        return self.job.device

    @property
    def need_the_cpu(self) -> set[str]:
        """The tests that are not broken, but that this device cannot run."""
        if self._need_the_cpu is None:
            runs = self._first_by_original()
            beyond = beyond_the_device(
                self.device, runs, lambda names: self.passing(names, AS_WRITTEN)
            )
            self._need_the_cpu = set(self.passing(sorted(beyond), ON_CPU))
        return self._need_the_cpu

    def _first_by_original(self) -> dict[str, TestRun]:
        return self.first.tests

    def statement(self, path: str, line: int) -> tuple[int, str]:
        return statements_in(self.side.root, None, path, line)

    def start_over_with_all_values(self) -> None:
        self.job, self._first = replace(self.job, keep_all_values=True), None

    def again(self, names: Iterable[str], upset: Upset = PLAIN) -> dict[str, TestRun]:
        own = self._own_names(names)
        return self._run(own, upset.applied_to(replace(self.job, only=list(own.values()))))

    def passing(self, names: Iterable[str], upset: Upset = PLAIN) -> dict[str, TestRun]:
        return {name: run for name, run in self.again(names, upset).items() if run.passed}

    def probed(self, names: list[str], probes: Probes, timeout: float) -> dict[str, TestRun]:
        own = self._own_names(names)
        job = replace(
            self.job,
            timeout=min(self.job.timeout, timeout),
            scrambled={own[name]: keys for name, keys in probes.scrambled.items() if name in own},
            tripped={own[name]: place for name, place in probes.tripped.items() if name in own},
            upwards=probes.upwards,
        )
        return self._run(names, job)

    def _run(self, names: Iterable[str], job: Job) -> dict[str, TestRun]:
        if not (own := self._own_names(names)):
            return {}
        recording = self.side.record(replace(job, only=list(own.values())), self._workspace)
        return {name: recording.run_of(twin) for name, twin in own.items()}
