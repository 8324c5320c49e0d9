"""The runs of a migrated test file, and which of its tests stands for which original."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.lockstep import Replay
from migrator.recording.reading import Recording, TestRun
from migrator.recording.records import Collected
from migrator.verify.baseline.behaviour import Baseline
from migrator.verify.check.trial import Trial
from migrator.verify.run.file_runs import FileRuns
from migrator.verify.run.side import Side


class Migrated(FileRuns):
    """`also` are tests that are to run though their originals do not."""

    def __init__(
        self,
        side: Side,
        job: Job,
        workspace: Path,
        baseline: Baseline,
        also: Iterable[str] = (),
        trial: Trial | None = None,
    ) -> None:
        super().__init__(side, job, workspace)
        self._baseline, self._also, self._trial = baseline, list(also), trial

    def _record_first(self) -> Recording:
        # After the old side, so that a clock that has moved on shows in a repeat of the old.
        old = self._baseline.first
        if self._trial:
            timeouts = self._trial.timeouts(self._baseline.job.file, old.tests)
            self.job = replace(self.job, timeouts=timeouts)
        job = self.job
        if not (self.side.root / job.file).is_file():
            return Recording(problem=TestRun("failed", f"there is no {job.file} in the new tree"))
        if job.only is not None:
            aliases = [test.alias for test in old.collected or ()]
            job = replace(job, only=[*job.only, *aliases, *self._also])
        return self.side.record(job, self._workspace)

    def twins(self) -> dict[str, str]:
        """The name of each old test in the new file."""
        return _twins(self._baseline.first.collected or [], self.first.collected or [])

    def taking_seeds(self, seeds: dict[str, list[list[int]]]) -> dict[str, TestRun]:
        """The tests that pass with these, which they keep in all later runs."""
        own = self._own_names(seeds)
        trying = replace(self.job, replay={own[name]: seeds[name] for name in own})
        runs = {name: run for name, run in self._run(seeds, trying).items() if run.passed}
        self.job = replace(self.job, replay={own[name]: seeds[name] for name in runs})
        return runs

    def taking_numbers(self, seeds: dict[str, dict[str, int]]) -> dict[str, TestRun]:
        """The tests that pass with the random numbers of these seeds."""
        own = self._own_names(seeds)
        job = replace(self.job, replayed={own[name]: Replay(1, seeds[name]) for name in own})
        return {name: run for name, run in self._run(seeds, job).items() if run.passed}

    def _first_by_original(self) -> dict[str, TestRun]:
        return {name: self.first.run_of(twin) for name, twin in self.twins().items()}

    def _own_names(self, names: Iterable[str]) -> Mapping[str, str]:
        twins = self.twins()
        return {name: twins[name] for name in names if name in twins}


def _twins(old: list[Collected], new: list[Collected]) -> dict[str, str]:
    by_alias: dict[str, list[str]] = {}
    for test in new:
        by_alias.setdefault(test.alias, []).append(test.name)
    twins = {test.name: by_alias[test.alias].pop(0) for test in old if by_alias.get(test.alias)}
    free = {test.name for test in new} - set(twins.values())
    return {test.name: test.name for test in old if test.name in free} | twins
