"""Checks commands in order, on both sides and one device."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from migrator.model.results import Mode
from migrator.recording.job import Job
from migrator.recording.records import Inputs
from migrator.verify.check.checker import Checker
from migrator.verify.check.command_runs import CommandRun, Runner
from migrator.verify.compare.scripts.comparison import Comparison
from migrator.verify.compare.scripts.series import History
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.compare.values import ValuesNotKept
from migrator.verify.judge.hints import with_hints
from migrator.verify.judge.scripts.causes import OTHER_DRAWS, REHASHED, Causes
from migrator.verify.judge.scripts.curves import curves
from migrator.verify.judge.scripts.verdict import Judgement
from migrator.verify.judge.wrong_tree import doubted, strayed
from migrator.verify.model import ScriptResult, TestResult, Verdict, VerifyError
from migrator.verify.run.commands import Command
from migrator.verify.run.device_failures import beyond_the_device
from migrator.verify.run.handover import Handover
from migrator.verify.run.upsets import AS_WRITTEN, ON_CPU, Upset

_SUDDEN_ENDS = {"timeout": Verdict.TIMEOUT, "crashed": Verdict.CRASHED}


def check_commands(
    checker: Checker,
    commands: Sequence[Command],
    device: str,
    folder: Path,
    new_files: dict[str, str] | None = None,
) -> Iterator[TestResult]:
    """`new_files` has the new side's name for a file, where that is another."""
    handover = Handover(folder)
    for position, command in enumerate(commands):
        has_successors = position + 1 < len(commands)
        command = command.kept_out_of([checker.old.root, checker.new.root])
        twin = replace(command, file=(new_files or {}).get(command.file, command.file))
        check = _Check(checker, (command, twin), handover, folder, has_successors)
        job = checker.job(command.file, device, None)
        try:
            result = check.result(job)
        except ValuesNotKept:
            result = check.result(replace(job, keep_all_values=True))
        if check.original is not None:
            handover.accept(check.original.last_checkpoint)
        result = doubted(result, strayed(checker.old.root, checker.new.root, *check.inputs))
        yield with_hints(result, checker.old.embedded, *check.inputs)


class _Check:
    def __init__(
        self,
        checker: Checker,
        commands: tuple[Command, Command],
        handover: Handover,
        folder: Path,
        has_successors: bool,
    ) -> None:
        self.original: History | None = None  # If it ran well.
        self.inputs: tuple[Inputs | None, Inputs | None] = (None, None)
        self._checker, self._handover, self._has_successors = checker, handover, has_successors
        self._command, self._twin = commands
        self._old = Runner(checker.old, self._command, checker.settings, handover, folder)
        self._new = Runner(checker.new, self._twin, checker.settings, handover, folder)

    def result(self, job: Job) -> TestResult:
        command = self._command
        script = ScriptResult(command.kind, command.file)
        result = TestResult(command.text, job.device, Verdict.BASELINE_FAILED, "", script=script)
        wants_one = any(self._handover.expand(word) != word for word in command.arguments)
        if wants_one and not self._handover.checkpoint:
            verdict = result.verdict if job.device == "cpu" else Verdict.SKIPPED
            reason = "no original before this command wrote a checkpoint for it"
            return replace(result, verdict=verdict, reason=reason)
        old = self._old.run(job, collects=self._has_successors)
        result = _with_side(result, "old", old)
        if old.history is None or not old.run.passed:
            return self._original_fails(result, old, job)
        self.original = old.history
        if problem := self._why_missing():
            return replace(result, verdict=Verdict.MISSING, reason=problem)
        kept = old.history.restore.kept if old.history.restore else ""
        new = self._new.run(job, restore=kept)
        self.inputs = old.inputs, new.inputs
        result = _with_side(result, "new", new)
        if new.history is None:
            return self._failed(result, f"the migrated {command.kind}", new, Verdict.DIFFERENT)
        tolerances = {**DEFAULT_TOLERANCES, **self._checker.settings.tolerances}
        comparison = Comparison(old.history, new.history, tolerances)
        assert result.script is not None
        drawn = curves(comparison, self._old.places)
        result = replace(result, script=replace(result.script, curves=drawn))
        if not new.run.passed:
            return self._failed(result, f"the migrated {command.kind}", new, Verdict.DIFFERENT)

        def rerun(upset: Upset, limit: int | None) -> History | None:
            again = self._old.run(job, upset, limit)
            return again.history if again.run.passed else None

        finding = Causes(comparison, rerun, self._suspects(comparison, old)).find()
        return Judgement(comparison, finding, self._old.places, self._new.places).applied_to(result)

    def _why_missing(self) -> str:
        if not (self._checker.new.root / self._twin.file).is_file():
            return f"there is no {self._twin.file} in the new tree"
        try:
            _ = self._new.cells
        except VerifyError as error:
            return str(error)
        return ""

    def _suspects(self, comparison: Comparison, original: CommandRun) -> list[Upset]:
        old, new = comparison.old, comparison.new
        seeds = [[draw[:2] for draw in side.run.draws.seeds] for side in (old, new)]
        draws = seeds[0] or old.summary.uses_keras  # Which may take its seeds from NumPy.
        suspects = [OTHER_DRAWS] if draws and seeds[0] != seeds[1] else []
        hashes_alike = old.summary.string_hash == new.summary.string_hash
        if not hashes_alike and self._old.may_order_by_hash(original):
            suspects.append(REHASHED)
        return suspects

    def _original_fails(self, result: TestResult, old: CommandRun, job: Job) -> TestResult:
        result = self._failed(result, "the original", old, Verdict.BASELINE_FAILED)

        def passing_as_written(names: list[str]) -> list[str]:
            return names if self._old.run(job, AS_WRITTEN).run.passed else []

        if not beyond_the_device(job.device, {"": old.run}, passing_as_written):
            return result
        on_cpu = self._old.run(job, ON_CPU, collects=self._has_successors)
        if not on_cpu.run.passed:
            return result
        self.original = on_cpu.history
        reason = f"the original cannot run on {job.device}: {_summary(old)}"
        return replace(result, verdict=Verdict.SKIPPED, reason=reason)

    def _failed(
        self, result: TestResult, who: str, side: CommandRun, verdict: Verdict
    ) -> TestResult:
        assert result.script is not None
        verdict = _SUDDEN_ENDS.get(side.run.outcome, verdict)
        fails = " fails" * (side.run.outcome == "failed")
        reason = f"{who}{fails}{f' in cell {side.cell}' if side.cell else ''}: {_summary(side)}"
        if verdict is Verdict.TIMEOUT:
            reason += "; if it is only long, give --max-runs or --timeout"
        elif side.history and side.history.summary.not_run:
            reason += "; its shell lines run only with --shell-lines"
        script = replace(result.script, cell=side.cell)
        return replace(
            result, verdict=verdict, reason=reason, detail=side.run.detail, script=script
        )


def _summary(side: CommandRun) -> str:
    return " ".join(" ".join(side.run.message.strip().splitlines()[:2]).split())[:300]


def _with_side(result: TestResult, side: str, outcome: CommandRun) -> TestResult:
    assert result.script is not None
    run, script = outcome.run, result.script
    ran_on = tuple(run.placed.ran_on)
    fields: dict[str, object] = {f"{side}_outcome": run.outcome, f"{side}_ran_on": ran_on}
    if outcome.history:
        summary, in_session = outcome.history.summary, "session" in run.passes.used
        fields[f"{side}_used_session"] = in_session
        fields[f"{side}_mode"] = Mode.GRAPH if in_session else Mode.EAGER
        not_run = tuple(dict.fromkeys([*script.not_run, *summary.not_run]))
        script = replace(script, not_run=not_run)
        runs = summary.runs
        script = replace(script, old_runs=runs) if side == "old" else replace(script, new_runs=runs)
    return replace(result, script=script, **fields)  # type: ignore[arg-type]
