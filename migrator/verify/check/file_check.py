"""The verdicts on one file: those of its pair, and what the device and the packages add."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.reading import TestRun
from migrator.verify.check.checker import Checker
from migrator.verify.check.file_pair import FilePair, run_of
from migrator.verify.judge.hints import with_hints
from migrator.verify.judge.wrong_tree import doubted, strayed
from migrator.verify.model import TestResult, Verdict
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side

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
        self._old, self._new = checker.old, checker.new
        self._finder = checker.finder
        self._job, self._workspace = job, workspace
        self._new_job = replace(job, root=str(checker.new.root), file=new_file or job.file)
        self.pair = FilePair(
            checker.old,
            checker.new,
            job,
            workspace,
            checker.settings.tolerances,
            new_file=new_file,
            also_new=also_new,
            cache=cache,
            trial=checker.trial,
        )

    def results(self) -> list[TestResult]:
        results = {r.id.removeprefix(f"{self._job.file}::"): r for r in self.pair.results()}
        results |= self._as_written(results)
        # The new side has not run if the old one could not even be imported.
        inputs = self.pair.old.inputs, self.pair.new.inputs if self.pair.old.collected else {}
        doubt = strayed(self._old.root, self._new.root, *inputs)
        found = (doubted(_kept_off_the_gpu(result), doubt) for result in results.values())
        return [with_hints(self._if_found(each), self._old.embedded, *inputs) for each in found]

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
        twins = self.pair.twins
        new_job = replace(self._new_job, as_written=True)
        present = [twins[name] for name in names if name in twins]
        new = self._run(self._new, replace(new_job, tf32=True), present)
        failing = [name for name in names if name not in twins or not new[twins[name]].passed]
        if not failing:
            return {}
        # The same tests on both sides, in case one leans on another.
        old = self._run(self._old, replace(self._job, as_written=True), names)
        failing = [name for name in failing if old[name].passed]
        exact = self._run(self._new, new_job, present) if failing and self._on_gpu else new
        found = {}
        for name in failing:
            result = replace(results[name], old_outcome="passed", divergence=None, detail="")
            if name not in twins:
                reason = "the migrated file has no such test"
                found[name] = replace(result, verdict=Verdict.MISSING, reason=reason)
                continue
            run = new[twins[name]]
            found[name] = replace(
                result,
                verdict=Verdict.DIFFERENT,
                reason=_NEEDS_TF32_OFF if exact[twins[name]].passed else self._fails(run),
                detail=run.detail,
                new_outcome=run.outcome,
            )
        return found

    @property
    def _on_gpu(self) -> bool:
        return self._job.device == "gpu"

    def _may_hide_a_failure(self, name: str, result: TestResult) -> bool:
        if result.verdict is Verdict.DIFFERENT or self._job.device == "cpu":
            return False
        if result.new_outcome == "passed":
            return self._on_gpu and result.old_outcome != "skipped"
        return result.verdict is Verdict.SKIPPED and name in self.pair.need_the_cpu

    def _run(self, side: Side, job: Job, names: list[str]) -> dict[str, TestRun]:
        if not names:
            return {}
        recording = side.record(replace(job, only=names), self._workspace)
        return {name: run_of(recording, name) for name in names}

    def _fails(self, run: TestRun) -> str:
        cause = " ".join(run.message.split())[:300]
        return (
            f"as they are written, the original passes with {self._job.device} present and the "
            f"migrated test does not; it may have lost a pin to the CPU: {cause}"
        )


def _kept_off_the_gpu(result: TestResult) -> TestResult:
    used_one = result.device == "cpu" and "gpu" in result.old_ran_on + result.new_ran_on
    return doubted(
        result, f"ops ran on a GPU that could not be hidden ({result.reason})" * used_one
    )
