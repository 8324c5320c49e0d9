"""Checks commands in order, on both sides and one device."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from migrator.model.results import Mode
from migrator.recording.checkpoints import CheckpointMap
from migrator.recording.job import Job
from migrator.recording.reading import TestRun
from migrator.recording.records import Inputs
from migrator.verify.baseline.command_runs import CommandRun, Limits, Runner
from migrator.verify.baseline.commands import CommandBaseline, LiveCommand, RecordedCommand
from migrator.verify.check.checker import Checker
from migrator.verify.check.lockstep import InLockstep
from migrator.verify.check.unrecorded import LACKS_IT, has_changed
from migrator.verify.compare.scripts.comparison import Comparison
from migrator.verify.compare.scripts.series import History
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.compare.values import ValuesNotKept
from migrator.verify.judge.hints import with_hints
from migrator.verify.judge.lockstep.verdict import LockstepJudgement
from migrator.verify.judge.scripts.causes import OTHER_DRAWS, REHASHED, Causes
from migrator.verify.judge.scripts.checkpoints import by_saved_names, unsaved_weight
from migrator.verify.judge.scripts.curves import curves
from migrator.verify.judge.scripts.source_lines import ScriptLines
from migrator.verify.judge.scripts.verdict import Judgement, on_device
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
    handover, done, conversions = Handover(folder), set[str](), list[CheckpointMap]()
    for position, command in enumerate(commands):
        has_successors = position + 1 < len(commands)
        command = command.kept_out_of([checker.old.root, checker.new.root])
        twin = replace(command, file=(new_files or {}).get(command.file, command.file))
        job = checker.job(command.file, device, None)
        old: CommandBaseline
        if stored := checker.stored:
            if command.text not in stored.manifest.commands + stored.manifest.notebooks:
                yield _undecided(command, device, Verdict.INCONCLUSIVE, LACKS_IT)
                continue
            old = recorded = RecordedCommand(stored, command.text, device, handover, folder)
            for earlier in (text for text in recorded.index.after if text not in done):
                history = (
                    RecordedCommand(stored, earlier, device, handover, folder)
                    .first(job, collects=True)
                    .history
                )
                handover.accept(history.last_checkpoint if history else "")
            done.update([*recorded.index.after, command.text])
        else:
            limits = Limits(checker.settings.max_runs, checker.settings.shell_lines)
            old = LiveCommand(checker.old, command, limits, handover, folder)
        new = Runner(checker.new, twin, old.limits, handover, folder)
        new.conversions = list(conversions)
        check = _Check(checker, command, old, new, handover, has_successors, folder)
        try:
            result = check.result(job)
        except ValuesNotKept:
            result = check.result(replace(job, keep_all_values=True))
        if check.original is not None:
            handover.accept(check.original.last_checkpoint)
        if result.script and result.script.lockstep:
            conversions += result.script.lockstep.checkpoints
        if stored:
            result = _as_far_as_recorded(result, recorded, handover)
        result = doubted(result, strayed(checker.old.root, checker.new.root, *check.inputs))
        yield with_hints(result, checker.is_emulated, *check.inputs)


def run_originals(
    checker: Checker, commands: Sequence[Command], device: str, folder: Path
) -> Iterator[TestRun]:
    """Only to see that they pass."""
    handover, limits = Handover(folder), Limits(checker.settings.max_runs, False)
    for command in commands:
        original = Runner(checker.old, command, limits, handover, folder)
        outcome = original.first(checker.job(command.file, device, None), collects=True)
        handover.accept(outcome.history.last_checkpoint if outcome.history else "")
        yield outcome.run


def _undecided(command: Command, device: str, verdict: Verdict, reason: str) -> TestResult:
    script = ScriptResult(command.kind, command.file)
    return TestResult(command.text, device, verdict, reason, script=script)


def _as_far_as_recorded(result: TestResult, old: RecordedCommand, handover: Handover) -> TestResult:
    if old.changed:
        return replace(result, verdict=Verdict.INCONCLUSIVE, reason=has_changed(old.changed))
    if result.verdict is Verdict.DIFFERENT and handover.left_out:
        cause = f"a recording holds no code or pickle, and so it lacks {handover.left_out[0]}"
        result = replace(result, verdict=Verdict.INCONCLUSIVE, reason=f"{result.reason}; {cause}")
    handover.left_out += old.index.left_out
    return result


class _Check:
    def __init__(
        self,
        checker: Checker,
        command: Command,
        old: CommandBaseline,
        new: Runner,
        handover: Handover,
        has_successors: bool,
        folder: Path,
    ) -> None:
        self._folder = folder
        self.original: History | None = None  # If it ran well.
        self.inputs: tuple[Inputs | None, Inputs | None] = (None, None)
        self._checker, self._handover, self._has_successors = checker, handover, has_successors
        self._command, self._twin, self._old, self._new = command, new.command, old, new
        self._places = ScriptLines(old.statement), ScriptLines(new.statement)

    def result(self, job: Job) -> TestResult:
        command = self._command
        result = _undecided(command, job.device, Verdict.BASELINE_FAILED, "")
        wants_one = any("{checkpoint" in word for word in command.arguments)
        if wants_one and not self._handover.checkpoint:
            verdict = result.verdict if job.device == "cpu" else Verdict.SKIPPED
            reason = "no original before this command wrote a checkpoint for it"
            return replace(result, verdict=verdict, reason=reason)
        old = self._old.first(job, collects=self._has_successors)
        result = _with_side(result, "old", old)
        if old.history is None or not old.run.passed:
            return self._original_fails(result, old, job)
        self.original = old.history
        if problem := self._why_missing():
            return replace(result, verdict=Verdict.MISSING, reason=problem)
        kept = old.history.restore.kept if old.history.restore else ""
        new = self._new.run(
            job, restore=kept, notes_statements=self._checker.settings.notes_statements
        )
        self.inputs = old.inputs, new.inputs
        ran = tuple((path, line, column) for path, line, column in new.run.statements)
        result = replace(_with_side(result, "new", new), statements=ran)
        if new.history is None:
            return self._failed(result, f"the migrated {command.kind}", new, Verdict.DIFFERENT)
        tolerances = {**DEFAULT_TOLERANCES, **self._checker.settings.tolerances}
        comparison = Comparison(old.history, new.history, tolerances)
        assert result.script is not None
        drawn = curves(comparison, self._places[0])
        result = replace(result, script=replace(result.script, curves=drawn))
        if not new.run.passed:
            return self._migration_fails(result, new, job)
        # Another kind of code differs at once by its first weights, and reruns would only say that.
        is_rewritten = "session" not in new.run.passes.used and not new.history.summary.uses_keras
        in_doubt = any(comparison.splits()) or any(comparison.doubts()) or any(comparison.lacks())
        needs_a_map = self._checker.settings.trial and bool(old.history.variables)
        if (
            is_rewritten
            and (in_doubt or needs_a_map)
            and (found := self._in_lockstep(result, comparison, job))
        ):
            return self._unless_by_hash(found, comparison, old, job)
        rerun = partial(self._old.again, job)
        finding = Causes(comparison, rerun, self._suspects(comparison, old)).find()
        plain = Judgement(comparison, finding, *self._places).applied_to(
            result, self._old.device_for(job)
        )
        if is_rewritten and in_doubt and plain.needs_attention:
            return _without_lockstep(plain, comparison, self._new.failure)
        is_open = plain.verdict is Verdict.INCONCLUSIVE and (finding or any(comparison.doubts()))
        is_open = is_open and not (finding and finding.upset == REHASHED)
        found = self._in_lockstep(plain, comparison, job) if is_open and not is_rewritten else None
        return found if found and found.verdict is not Verdict.INCONCLUSIVE else plain

    def _unless_by_hash(
        self, result: TestResult, plain: Comparison, old: CommandRun, job: Job
    ) -> TestResult:
        if result.verdict is not Verdict.DIFFERENT or REHASHED not in self._suspects(plain, old):
            return result
        again = self._old.again(job, REHASHED)
        if not (again and any(Comparison(plain.old, again, plain.comparer.tolerances).splits())):
            return result
        cause = "the original depends on the order of a set of strings: sort the set"
        return replace(result, verdict=Verdict.INCONCLUSIVE, reason=f"{result.reason}; {cause}")

    def _in_lockstep(self, result: TestResult, plain: Comparison, job: Job) -> TestResult | None:
        settings, old, new = self._checker.settings, plain.old, plain.new
        if old.summary.not_understood or new.summary.not_understood:
            return None
        tolerances = plain.comparer.tolerances
        followed = InLockstep(
            self._old, self._new, job, tolerances, settings.variables, self._folder
        ).followed()
        if followed is None:
            return None
        result = LockstepJudgement(followed, *self._places).applied_to(result)
        if result.verdict is not Verdict.EQUIVALENT:
            return result
        assert result.script and result.script.lockstep
        lockstep = by_saved_names(plain, result.script.lockstep)
        result = replace(result, script=replace(result.script, lockstep=lockstep))
        lacks = plain.lacks() if "session" in new.run.passes.used else plain.kinds_lacking()
        if lack := next(lacks, None) or unsaved_weight(plain, lockstep):
            return replace(result, verdict=Verdict.DIFFERENT, reason=lack)
        verdict, reason = on_device(
            old.run, new.run, job.device, self._old.device_for(job), result.reason
        )
        return replace(result, verdict=verdict, reason=reason)

    def _migration_fails(self, result: TestResult, new: CommandRun, job: Job) -> TestResult:
        who = f"the migrated {self._command.kind}"
        is_from_the_cpu = self._old.device_for(job) != job.device
        if is_from_the_cpu and _is_beyond_the_device(self._new, new, job):
            reason = f"{who} cannot run on {job.device}: {_summary(new)}"
            if self._new.again(job, ON_CPU):
                return replace(result, verdict=Verdict.SKIPPED, reason=reason)
        return self._failed(result, who, new, Verdict.DIFFERENT)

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
        if not _is_beyond_the_device(self._old, old, job):
            return result
        on_cpu = self._old.first(job, ON_CPU, collects=self._has_successors)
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


def _without_lockstep(result: TestResult, plain: Comparison, failure: str) -> TestResult:
    """A rewrite that starts from other weights shows nothing by its other values."""
    if not (plain.old.variables and plain.old.run.draws.graph_ops):
        return result
    cause = f" ({' '.join(failure.split())[:200]})" * bool(failure)
    reason = f"{result.reason}; it could not be run from the original's weights{cause}"
    return replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason)


def _is_beyond_the_device(side: CommandBaseline | Runner, failed: CommandRun, job: Job) -> bool:
    def passing_as_written(names: list[str]) -> list[str]:
        return names if side.again(job, AS_WRITTEN) else []

    return bool(beyond_the_device(job.device, {"": failed.run}, passing_as_written))


def _summary(side: CommandRun) -> str:
    lines = side.run.message.strip().splitlines()
    if lines and lines[0].endswith("in user code:"):  # A stack of AutoGraph's comes first.
        kind = lines[0].partition(":")[0]
        start = max(n for n, line in enumerate(lines) if line.strip().startswith(f"{kind}:"))
        lines = [line for line in lines[start:] if line.strip()]
    return " ".join(" ".join(lines[:2]).split())[:300]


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
