"""The verdict on a script that ran to its end on both sides."""

from dataclasses import replace

from migrator.recording.events import Step
from migrator.recording.reading import TestRun
from migrator.verify.compare.scripts.comparison import Comparison, Split
from migrator.verify.judge.scripts.causes import Diagnosis
from migrator.verify.judge.scripts.checkpoints import checkpoints, forced_restore
from migrator.verify.judge.scripts.reasons import Reasons
from migrator.verify.judge.scripts.source_lines import ScriptLines
from migrator.verify.judge.verdicts import in_part
from migrator.verify.model import (
    Divergence,
    Parting,
    Reason,
    Restore,
    ScriptResult,
    TestResult,
    Verdict,
)
from migrator.verify.run.device_failures import not_found

_LINES_SHOWN = 3


class Judgement:
    def __init__(
        self, comparison: Comparison, finding: Diagnosis | None, old: ScriptLines, new: ScriptLines
    ) -> None:
        self._comparison, self._finding, self._places = comparison, finding, (old, new)
        self._restore = forced_restore(comparison)

    def applied_to(self, result: TestResult, old_device: str) -> TestResult:
        assert result.script is not None
        verdict, reason, divergence = self._decide(result.device, old_device)
        script = self._completed(result.script, verdict)
        return replace(
            result,
            verdict=verdict,
            reason="; ".join([reason, *self._limits(script)]),
            divergence=divergence,
            compared=self._comparison.compared,
            not_compared=sum(len(lost.values) for _, lost in self._comparison.doubts() if lost),
            script=script,
        )

    def _decide(self, device: str, old_device: str) -> tuple[Verdict, str, Divergence | None]:
        comparison, finding, restore = self._comparison, self._finding, self._restore
        parted = Reasons(comparison, self._places[0]).of(finding) if finding else ""
        if finding and finding.cause is Reason.CHANGE:
            return Verdict.DIFFERENT, parted, self._divergence(finding.split)
        if lack := next(comparison.lacks(), None):
            by_chance = finding and finding.cause is Reason.CHANCE
            if not by_chance:
                return Verdict.DIFFERENT, lack, None
        if finding and not finding.is_slight:
            return Verdict.INCONCLUSIVE, parted, self._divergence(finding.split)
        if restore and restore.difference:
            # What is fed may have drifted with the rounding.
            verdict = Verdict.INCONCLUSIVE if finding and restore.computed else Verdict.DIFFERENT
            return verdict, f"given the original's {restore.path}, {restore.difference}", None
        for doubt, series in comparison.doubts():
            seen = series and self._places[0].observe(comparison.old, series, 0)
            return Verdict.INCONCLUSIVE, doubt, Divergence(seen, None) if seen else None
        sides = (comparison.old, comparison.new)
        if unknown := [line for side in sides for line in side.summary.not_understood]:
            return Verdict.INCONCLUSIVE, f"{unknown[0]} cannot be run without IPython", None
        if shared := set(sides[0].summary.saved_outside) & set(sides[1].summary.resumed_from):
            reason = f"the migrated code restores what the original has just saved in {min(shared)}"
            return Verdict.INCONCLUSIVE, f"{reason}; use a relative path", None
        if not comparison.compared:
            return Verdict.INCONCLUSIVE, "it fetched and saved nothing to compare", None
        agreement = "; ".join(filter(None, (self._agreement(), parted)))
        return *on_device(sides[0].run, sides[1].run, device, old_device, agreement), None

    def _agreement(self) -> str:
        comparison, restore = self._comparison, self._restore
        over = counted(comparison.old.summary.runs, "run")
        if comparison.files.pairs():
            over += f" and {counted(len(comparison.files.pairs()), 'saved model')}"
        partly = in_part(len(comparison.old.values.compared_in_part))
        parts = [f"{counted(comparison.compared, 'value')} compared and alike, over {over}{partly}"]
        if comparison.old.run.draws.reseeded or comparison.new.run.draws.reseeded:
            parts.append("both sides were given the same random numbers; a plain run draws others")
        parts += [f"both sides restore {path}" for path in self._restored_by_both()]
        if restore:
            computes = f", and computes the same {counted(restore.computed, 'value')} from it"
            parts.append(
                f"the migrated code restores the original's {restore.path}"
                + computes * bool(restore.computed)
            )
        return "; ".join(parts)

    def _restored_by_both(self) -> list[str]:
        old, new = self._comparison.old.summary, self._comparison.new.summary
        return [path for path in old.restored if path in new.restored]

    def _limits(self, script: ScriptResult) -> list[str]:
        limits = []
        if script.stopped:
            limits.append(f"this covers only the first {counted(script.old_runs, 'run')}")
        if script.not_run:
            more = ", ..." * (len(script.not_run) > _LINES_SHOWN)
            limits.append(f"not run: {', '.join(script.not_run[:_LINES_SHOWN])}{more}")
        return limits

    def _completed(self, script: ScriptResult, verdict: Verdict) -> ScriptResult:
        comparison, finding = self._comparison, self._finding
        fetched = sum(
            len(old.values) for old, _ in comparison.fetched.pairs_as_found() if not old.is_op
        )
        agrees = verdict in (Verdict.EQUIVALENT, Verdict.SKIPPED)
        difference = "" if agrees else "what is computed from it is not shown to be the same"
        restores = [Restore(path, fetched, difference) for path in self._restored_by_both()]
        script = replace(
            script,
            stopped=comparison.stopped,
            cell=None,
            checkpoints=tuple(checkpoints(comparison)),
            restores=(*restores, *filter(None, [self._restore])),
        )
        event = finding and finding.split.old.event_at(finding.split.index)
        if finding is None or not isinstance(event, Step):
            return script
        split = finding.split
        parting = Parting(split.old.name, split.index + 1, int(split.run), finding.cause)
        return replace(script, parting=parting, cell=event.cell)

    def _divergence(self, split: Split) -> Divergence:
        old = self._places[0].observe(self._comparison.old, split.old, split.index)
        new = self._places[1].observe(self._comparison.new, split.new, split.index)
        if (found := split.difference) is None:
            return Divergence(old, new)
        return Divergence(old, new, found.index, found.old_element, found.new_element, found.error)


def on_device(
    old: TestRun, new: TestRun, device: str, old_device: str, agreement: str
) -> tuple[Verdict, str]:
    """For two runs that agree."""
    if device == "cpu" and "gpu" in old.placed.ran_on + new.placed.ran_on:
        return Verdict.INCONCLUSIVE, f"ops ran on a GPU that could not be hidden ({agreement})"
    if old.lost_device or new.lost_device:
        return Verdict.INCONCLUSIVE, not_found(device, "script")
    if old_device != "cpu" and device not in old.placed.ran_on:
        return Verdict.SKIPPED, f"no op of the original ran on {device}"
    if device != "cpu" and device not in new.placed.ran_on:
        verdict = Verdict.INCONCLUSIVE if old_device == device else Verdict.SKIPPED
        return verdict, f"no op of the migrated code ran on {device} ({agreement})"
    return Verdict.EQUIVALENT, agreement


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
