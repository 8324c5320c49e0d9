"""One test file on both sides and one device. Each test runs once, and again only in doubt."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from migrator.recording.job import EQUAL_DRAWS, OTHER_DRAWS, Job
from migrator.recording.reading import Collected, Recording, TestRun
from migrator.verify.check.once import once
from migrator.verify.check.trial import Trial, conduct
from migrator.verify.compare.align import Alignment, Unsteady
from migrator.verify.compare.faults import Fault, Mismatch
from migrator.verify.compare.losses.modes import has_a_twin, lost_twin_pass
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.compare.values import ValuesNotKept
from migrator.verify.judge.probing import Probes, probe
from migrator.verify.judge.verdicts import Evidence, judge
from migrator.verify.model import TestResult, Tolerance
from migrator.verify.run.device_failures import beyond_the_device
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side

# A count or an index that depends on the draws can be the same for two seeds by chance.
_REDRAWS = 4
# A probe can make a test hang. It has this long, and five times its usual time.
_PROBE_SECONDS = 10.0
_MISSES_EQUAL_SEEDS = (
    "the original fails if its random ops all get one seed, and the migrated test does not: "
    "eagerly such ops share a stream, so they never draw the same numbers"
)


class FilePair:
    """`job` is the old side's. Recordings are kept in `workspace`."""

    def __init__(
        self,
        old: Side,
        new: Side,
        job: Job,
        workspace: Path,
        tolerances: Mapping[str, Tolerance],
        *,
        new_file: str | None = None,
        also_new: Iterable[str] = (),
        cache: RecordingCache | None = None,
        trial: Trial | None = None,
    ) -> None:
        self._old, self._new = old, new
        self._job = job
        self._new_job = replace(job, root=str(new.root), file=new_file or job.file)
        self._also_new = list(also_new)
        self._workspace = workspace
        self._tolerances = {**DEFAULT_TOLERANCES, **tolerances}
        self._cache = cache
        self._trial = trial
        self._conduct: dict[str, str] = {}
        self._recalled: dict[str, TestResult] = {}

    @once
    def old(self) -> Recording:
        if self._job.only == []:
            return Recording(collected=[])
        return self._old.record(self._job, self._workspace, self._cache)

    @once
    def new(self) -> Recording:
        # After the old side, so that a clock that has moved on shows in a repeat of the old.
        aliases = [test.alias for test in self.old.collected or ()]
        job = self._new_job = replace(self._new_job, timeouts=self._timeouts_on_trial())
        if not (self._new.root / job.file).is_file():
            return Recording(problem=TestRun("failed", f"there is no {job.file} in the new tree"))
        if job.only is not None:
            job = replace(job, only=[*job.only, *aliases, *self._also_new])
        return self._new.record(job, self._workspace)

    def _timeouts_on_trial(self) -> dict[str, float]:
        trial, runs = self._trial, self.old.tests
        return {n: trial.timeout(runs[n]) for n in filter(self._is_on_trial, runs)} if trial else {}

    def _is_on_trial(self, name: str) -> bool:
        return bool(self._trial and self._trial.is_converted(f"{self._job.file}::{name}"))

    @once
    def need_the_cpu(self) -> set[str]:
        """The originals that are not broken, but that this device cannot run."""
        as_written = replace(self._job, as_written=True)
        beyond = beyond_the_device(
            self._job.device, self.old.tests, lambda names: self._run_old(names, as_written)
        )
        return set(self._run_old(sorted(beyond), replace(self._job, device="cpu")))

    @once
    def twins(self) -> dict[str, str]:
        return _twins(self.old.collected or [], self.new.collected or [])

    def results(self) -> list[TestResult]:
        try:
            evidence = self._gather()
        except ValuesNotKept:
            self._job = replace(self._job, keep_all_values=True)
            self._new_job = replace(self._new_job, keep_all_values=True)
            del self.old, self.new
            evidence = self._gather()
        results = {
            name: self._recalled.get(name) or judge(each, self._old.root, self._new.root)
            for name, each in evidence.items()
        }
        if self._trial:
            for name, key in self._conduct.items():
                self._trial.remember(key, results[name])
        return list(results.values())

    def _recalls(self, name: str, test: Evidence) -> bool:
        self._recalled.pop(name, None)
        if self._trial and test.old.passed and test.new and test.new.passed:
            self._conduct[name] = key = conduct(self._job, name, test.new)
            if result := self._trial.recall(key, test.new):
                self._recalled[name] = result
        return name in self._recalled

    def _gather(self) -> dict[str, Evidence]:
        file, device = self._job.file, self._job.device
        tests, self._conduct = {}, {}
        if self.old.problem and not self.old.collected:
            return {"": Evidence(file, device, self.old.problem, None)}
        for test in self.old.collected or ():
            new = self.new.tests.get(self.twins.get(test.name, ""))
            old = run_of(self.old, test.name)
            tests[test.name] = Evidence(f"{file}::{test.name}", device, old, new, self.new.problem)
            tests[test.name].old_passes_on_cpu = test.name in self.need_the_cpu
            tests[test.name].has_a_twin = has_a_twin(old, self.old.tests.values())
            if not self._recalls(test.name, tests[test.name]):
                self._align(tests[test.name])
        self._share_draws(tests)
        # A repeat can make a test inconclusive at best.
        repeated = {name: test for name, test in tests.items() if not self._is_on_trial(name)}
        self._repeat(repeated)
        self._repeat_migrated(repeated)
        self._probe(tests)
        self._give_equal_seeds(tests)
        return tests

    def _align(self, test: Evidence, unsteady: Unsteady | None = None) -> None:
        if test.old.passed and test.new and test.new.passed:
            test.alignment = Alignment(test.old, test.new, self._tolerances, unsteady)
            if test.has_a_twin:
                test.alignment.add(*lost_twin_pass(test.old, test.new, test.alignment.old_events))

    def _run_old(self, names: Iterable[str], job: Job) -> dict[str, TestRun]:
        """The runs that pass."""
        only = list(names)
        runs = self._old.record(replace(job, only=only), self._workspace).tests if only else {}
        return {name: run for name, run in runs.items() if run.passed}

    def _share_draws(self, tests: dict[str, Evidence]) -> None:
        """Gives the original the seeds that the migrated test got by itself, as it does eagerly."""
        replay = {}
        for name, test in tests.items():
            if not (_in_doubt(test) and test.new):
                continue
            old, new = test.old.draws, test.new.draws
            if old != new:
                test.unshared_draws = bool(old)
                if _kinds(old) == _kinds(new) and new[0][0] is not None:
                    replay[name] = [draw[:2] for draw in new]
        self._job = replace(self._job, replay=replay)
        for name, run in self._run_old(replay, self._job).items():
            tests[name].old, tests[name].unshared_draws = run, False
            self._align(tests[name])

    def _repeat(self, tests: dict[str, Evidence]) -> None:
        """Leaves out whatever the original does not repeat, or draws from unshared seeds."""
        unshared = [name for name, test in tests.items() if test.unshared_draws]
        for redraw in range(_REDRAWS):
            job = replace(self._job, draws=OTHER_DRAWS, redraw=redraw)
            for name, run in self._run_old(unshared, job).items():
                self._excuse(tests[name], run)
            unshared = [name for name in unshared if _in_doubt(tests[name])]
        doubtful = [name for name, test in tests.items() if _in_doubt(test)]
        first, second = (self._run_old(doubtful, self._job) for _ in range(2))
        # Run alone, a test may also differ for want of the tests before it.
        dependent = [
            name
            for name in first.keys() & second.keys()
            if self._disagreements(tests[name].old, first[name])
            and not self._disagreements(first[name], second[name])
        ]
        if dependent and len(doubtful) < len(self.old.tests):
            whole = self._run_old(self.old.tests, self._job)
            for name in whole.keys() & dependent:
                first[name] = second[name] = whole[name]
        for name in doubtful:
            for run in filter(None, (first.get(name), second.get(name))):
                self._excuse(tests[name], run)

    def _run_new(self, names: Iterable[str], job: Job) -> dict[str, TestRun]:
        """By the names of the originals."""
        twins = {self.twins[name]: name for name in names if name in self.twins}
        runs = (
            self._new.record(replace(job, only=list(twins)), self._workspace).tests if twins else {}
        )
        return {twins[name]: run for name, run in runs.items() if name in twins}

    def _repeat_migrated(self, tests: dict[str, Evidence]) -> None:
        """A value that varies only now and then may have done so on the new side."""
        for _ in range(2):
            names = [
                name for name, test in tests.items() if _in_doubt(test) and not test.agreed_once
            ]
            for name, run in self._run_new(names, self._new_job).items():
                test = tests[name]
                if run.passed and test.alignment:
                    again = Alignment(test.old, run, self._tolerances, test.alignment.unsteady)
                    test.agreed_once = not again.mismatches

    def _probe(self, tests: dict[str, Evidence]) -> None:
        undecided = {
            name: test.alignment
            for name, test in tests.items()
            if test.alignment
            and not test.alignment.not_compared
            and all(each.fault.is_doubt for each in test.alignment.mismatches)
            and not (test.alignment.mismatches and self._is_on_trial(name))
        }

        def job_for(probes: Probes, job: Job, names: Mapping[str, str]) -> tuple[list[str], Job]:
            chosen = list(tests if probes.whole_file else {*probes.scrambled, *probes.tripped})
            runs = [run for name in chosen for run in (tests[name].old, tests[name].new) if run]
            return sorted(chosen), replace(
                job,
                timeout=min(job.timeout, _PROBE_SECONDS + 5 * max(run.seconds for run in runs)),
                scrambled={names.get(n, n): keys for n, keys in probes.scrambled.items()},
                upwards=probes.upwards,
                tripped={names.get(n, n): place for n, place in probes.tripped.items()},
            )

        def run_old(probes: Probes) -> dict[str, TestRun]:
            only, job = job_for(probes, self._job, {})
            return self._old.record(replace(job, only=only), self._workspace).tests

        probe(undecided, run_old, lambda p: self._run_new(*job_for(p, self._new_job, self.twins)))

    def _give_equal_seeds(self, tests: dict[str, Evidence]) -> None:
        """Two ops with one seed draw the same numbers in a graph, and eagerly share a stream."""
        names = [name for name, test in tests.items() if _may_share_a_stream(test)]
        passing = self._run_old(names, replace(self._job, draws=EQUAL_DRAWS))
        noticing = [name for name in names if name not in passing]
        for name, run in self._run_new(noticing, replace(self._new_job, draws=EQUAL_DRAWS)).items():
            alignment = tests[name].alignment
            if run.passed and alignment:
                alignment.add(Mismatch(None, None, Fault(_MISSES_EQUAL_SEEDS, in_text=True)))

    def _disagreements(self, run: TestRun, again: TestRun) -> Unsteady:
        return Alignment(run, again, self._tolerances).disagreements()

    def _excuse(self, test: Evidence, again: TestRun) -> None:
        assert test.alignment is not None
        if found := self._disagreements(test.old, again):
            self._align(test, test.alignment.unsteady | found)


def run_of(recording: Recording, name: str) -> TestRun:
    return recording.tests.get(name) or recording.problem or TestRun("failed", "it did not run")


def _in_doubt(test: Evidence) -> bool:
    mismatches = test.alignment.mismatches if test.alignment else []
    return bool(mismatches) and not mismatches[0].fault.in_text


def _may_share_a_stream(test: Evidence) -> bool:
    if not test.new or not test.alignment or test.alignment.mismatches:
        return False
    return min(test.old.graph_random_ops, test.new.eager_random_ops - test.old.eager_random_ops) > 1


def _kinds(draws: list[list[Any]]) -> list[str]:
    return [draw[2] for draw in draws]


def _twins(old: list[Collected], new: list[Collected]) -> dict[str, str]:
    """The name of each old test in the new file."""
    by_alias: dict[str, list[str]] = {}
    for test in new:
        by_alias.setdefault(test.alias, []).append(test.name)
    twins = {test.name: by_alias[test.alias].pop(0) for test in old if by_alias.get(test.alias)}
    free = {test.name for test in new} - set(twins.values())
    return {test.name: test.name for test in old if test.name in free} | twins
