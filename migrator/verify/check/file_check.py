"""One test file on both sides and one device. Each test runs once, and again only in doubt."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from migrator.model.ids import (
    join_id,
)
from migrator.recording.job import Job
from migrator.recording.reading import TestRun
from migrator.verify.baseline.recorded import RecordedBaseline
from migrator.verify.check.checker import Checker
from migrator.verify.check.doubts import Doubts
from migrator.verify.check.migrated import Migrated
from migrator.verify.check.trial import conduct
from migrator.verify.check.unrecorded import lacking_tests, outdated_tests
from migrator.verify.compare.losses.modes import has_a_twin
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.compare.values import ValuesNotKept
from migrator.verify.judge.hints import with_hints
from migrator.verify.judge.verdicts import Evidence, judge
from migrator.verify.judge.wrong_tree import doubted, strayed
from migrator.verify.model import TestResult, Verdict
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.upsets import AS_WRITTEN, Upset

_NEEDS_TF32_OFF = (
    "the migrated test passes on gpu only with TensorFloat-32 off, as verify has it; elsewhere, "
    "call tf.config.experimental.enable_tensor_float_32_execution(False) before it"
)


class FileCheck:
    """`job` is the old side's. Recordings are kept in `workspace`."""

    def __init__(
        self,
        checker: Checker,
        job: Job,
        workspace: Path,
        *,
        new_file: str | None = None,
        also_new: Iterable[str] = (),
        cache: RecordingCache | None = None,
    ) -> None:
        self._job, self._finder, self._trial = job, checker.finder, checker.trial
        self._tolerances = {**DEFAULT_TOLERANCES, **checker.settings.tolerances}
        self._checker, self.old = checker, checker.baseline_of(job, workspace, cache)
        new_job = replace(job, root=str(checker.new.root), file=new_file or job.file)
        self.new = Migrated(checker.new, new_job, workspace, self.old, also_new, checker.trial)

    def results(self) -> list[TestResult]:
        if not isinstance(old := self.old, RecordedBaseline):
            return self._compared()
        assert self._checker.stored is not None
        found = outdated_tests(old) if old.changed else self._compared()
        lacking = lacking_tests(old, self.new, self._checker.stored.original)
        return [*found, *(lacking if old.collected is not None else ())]

    def _compared(self) -> list[TestResult]:
        try:
            results = self._judged()
        except ValuesNotKept:
            for side in (self.old, self.new):
                side.start_over_with_all_values()
            results = self._judged()
        results |= self._as_written(results)
        old, new = self.old, self.new
        # The new side has not run if the old one could not even be imported.
        inputs = old.first.inputs, new.first.inputs if old.first.collected else None
        doubt = strayed(self._checker.old.root, new.side.root, *inputs)
        found = (doubted(_kept_off_the_gpu(result), doubt) for result in results.values())
        return [
            with_hints(self._if_found(each), self._checker.is_emulated, *inputs) for each in found
        ]

    def _judged(self) -> dict[str, TestResult]:
        tests, trial = self._evidence(), self._trial
        conducts = {
            name: conduct(self._job, name, test.new)
            for name, test in tests.items()
            if trial and test.old.passed and test.new and test.new.passed
        }
        known = {n: trial and trial.recall(key, tests[n]) for n, key in conducts.items()}
        for name, test in tests.items():
            if not known.get(name):
                test.align(self._tolerances)
        on_trial = {name for name, test in tests.items() if trial and trial.is_converted(test.id)}
        Doubts(self.old, self.new, self._tolerances).settle(tests, on_trial)
        sources = self.old.statement, self.new.statement
        results = {name: known.get(name) or judge(test, *sources) for name, test in tests.items()}
        if trial:
            trial.remember({key: results[name] for name, key in conducts.items()})
        return results

    def _evidence(self) -> dict[str, Evidence]:
        file, device, old = self._job.file, self._job.device, self.old.first
        if not old.collected:
            return {"": Evidence(file, device, old.problem, None)} if old.problem else {}
        new, twins = self.new.first, self.new.twins()
        return {
            name: Evidence(
                join_id(file, name),
                device,
                old.run_of(name),
                new.tests.get(twins.get(name, "")),
                new.problem,
                old_passes_on_cpu=name in self.old.need_the_cpu,
                has_a_twin=has_a_twin(old.run_of(name), old.tests.values()),
                is_from_the_cpu=self._is_from_the_cpu,
                new_needs_the_cpu=self._is_from_the_cpu and name in self.new.need_the_cpu,
            )
            for name in (test.name for test in old.collected)
        }

    def _if_found(self, result: TestResult) -> TestResult:
        """We ran the migrated file by its name, which pytest does not."""
        if result.new_outcome != "passed" or not self._finder.is_dropped(
            self._job.file, self._job.device
        ):
            return result
        reason = "pytest passes over this file in the migrated tree, and not in the original"
        return replace(result, verdict=Verdict.MISSING, reason=reason, new_outcome="")

    def _as_written(self, results: dict[str, TestResult]) -> dict[str, TestResult]:
        """We lift pins, soften placement and turn TF32 off. None of that may hide a failure."""
        names = [name for name, result in results.items() if self._may_hide_a_failure(name, result)]
        if not names:
            return {}
        new = self.new.again(names, Upset(as_written=True, tf32=True))
        failing = [name for name in names if name not in new or not new[name].passed]
        if not failing:
            return {}
        # The same tests on both sides, in case one leans on another.
        old = self.old.passing(names, AS_WRITTEN)
        failing = [name for name in failing if name in old]
        exact = self.new.passing(names, AS_WRITTEN) if failing and self._on_gpu else {}
        found = {}
        for name in failing:
            result = replace(results[name], old_outcome="passed", divergence=None, detail="")
            if name not in new:
                reason = "the migrated file has no such test"
                found[name] = replace(result, verdict=Verdict.MISSING, reason=reason)
                continue
            run = new[name]
            found[name] = replace(
                result,
                # Only the original on this device could show that it did better there.
                verdict=Verdict.INCONCLUSIVE if self._is_from_the_cpu else Verdict.DIFFERENT,
                reason=_NEEDS_TF32_OFF if name in exact else self._fails(run),
                detail=run.detail,
                new_outcome=run.outcome,
            )
        return found

    @property
    def _is_from_the_cpu(self) -> bool:
        return self.old.device != self._job.device

    @property
    def _on_gpu(self) -> bool:
        return self._job.device == "gpu"

    def _may_hide_a_failure(self, name: str, result: TestResult) -> bool:
        if result.verdict is Verdict.DIFFERENT or self._job.device == "cpu":
            return False
        if result.new_outcome == "passed":
            return self._on_gpu and result.old_outcome != "skipped"
        return result.verdict is Verdict.SKIPPED and name in self.old.need_the_cpu

    def _fails(self, run: TestRun) -> str:
        cause = " ".join(run.message.split())[:300]
        if self._is_from_the_cpu:
            return f"the recording is of the CPU; with {self._job.device} present it fails: {cause}"
        return (
            f"as they are written, the original passes with {self._job.device} present and the "
            f"migrated test does not; it may have lost a pin to the CPU: {cause}"
        )


def _kept_off_the_gpu(result: TestResult) -> TestResult:
    used_one = result.device == "cpu" and "gpu" in result.old_ran_on + result.new_ran_on
    return doubted(
        result, f"ops ran on a GPU that could not be hidden ({result.reason})" * used_one
    )
