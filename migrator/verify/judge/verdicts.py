"""The verdict on one test, from how its two runs ended and how they align."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from migrator.model.results import Mode
from migrator.recording.reading import TestRun
from migrator.verify.compare.align import Alignment, Unsteady
from migrator.verify.compare.losses.device_scopes import pins_to_the_cpu
from migrator.verify.compare.losses.modes import lost_twin_pass
from migrator.verify.judge.divergence import describe
from migrator.verify.judge.rewordings import rewording
from migrator.verify.model import ORIGINAL_VARIES, Statement, TestResult, Tolerance, Verdict
from migrator.verify.run.device_failures import not_found

NOTHING_TO_COMPARE = "it recorded no assertion and no value to compare"
_SUDDEN_ENDS = {"timeout": Verdict.TIMEOUT, "crashed": Verdict.CRASHED}


@dataclass
class Evidence:
    """All that is known of one test on one device."""

    id: str
    device: str
    old: TestRun
    new: TestRun | None
    new_problem: TestRun | None = None  # Why the new file has no such test, if that is known.
    alignment: Alignment | None = None
    unshared_draws: bool = False
    old_passes_on_cpu: bool = False
    has_a_twin: bool = False  # Another original makes the same checks in the other mode.
    agreed_once: bool = False  # A repeat of the migrated test did agree with the original.
    is_replayed: bool = False  # The migrated test was given the original's random numbers.
    is_from_the_cpu: bool = False  # The original is a recording from there, and this is not.
    new_needs_the_cpu: bool = False  # Known only then.

    def align(self, tolerances: Mapping[str, Tolerance], unsteady: Unsteady | None = None) -> None:
        if self.old.passed and self.new and self.new.passed:
            self.alignment = Alignment(self.old, self.new, tolerances, unsteady)
            if self.has_a_twin:
                self.alignment.add(*lost_twin_pass(self.old, self.new, self.alignment.old_events))


def judge(evidence: Evidence, old_source: Statement, new_source: Statement) -> TestResult:
    old, new, alignment = evidence.old, evidence.new, evidence.alignment
    verdict, reason, detail = _by_outcome(evidence) or (*_by_alignment(evidence), "")
    if verdict is Verdict.SKIPPED and any(run and run.lost_device for run in (old, new)):
        verdict, reason = Verdict.INCONCLUSIVE, not_found(evidence.device, "test")
    result = TestResult(
        evidence.id,
        evidence.device,
        verdict,
        reason,
        detail=detail,
        old_outcome=old.outcome,
        old_mode=_mode(old),
        old_both_modes=old.passes.both_at is not None or evidence.has_a_twin,
        old_used_session="session" in old.passes.used,
        old_ran_on=tuple(old.placed.ran_on),
    )
    if new is None:
        return result
    first_use = new.passes.first_use
    result = replace(
        result,
        new_outcome=new.outcome,
        new_mode=_mode(new),
        new_used_session="session" in new.passes.used,
        new_graph_at=first_use and (first_use[0], first_use[1]),
        new_ran_on=tuple(new.placed.ran_on),
        rewording=rewording(old, new),
        draws=old.draws.by_chance or new.draws.by_chance,
        statements=tuple((path, line, column) for path, line, column in new.statements),
    )
    if alignment is None:
        return result
    result = replace(
        result,
        compared=alignment.compared + len(old.expected_output),
        not_compared=alignment.not_compared,
    )
    if not alignment.mismatches or not (alignment.mismatches[0].old or alignment.mismatches[0].new):
        return result
    divergence = describe(alignment.mismatches[0], (old_source, old), (new_source, new))
    return replace(result, divergence=divergence)


def _mode(run: TestRun) -> Mode | None:
    if run.outcome not in ("passed", "failed") or run.folder is None:
        return None
    return Mode.GRAPH if "graph" in run.passes.used else Mode.EAGER


def _summary(run: TestRun) -> str:
    lines = [line.strip() for line in run.message.splitlines() if line.strip()]
    return " ".join(lines[:2])[:300]


def _by_outcome(evidence: Evidence) -> tuple[Verdict, str, str] | None:
    old, new, problem = evidence.old, evidence.new, evidence.new_problem
    if old.outcome == "skipped":
        return Verdict.SKIPPED, f"the original is skipped: {_summary(old)}", ""
    if evidence.old_passes_on_cpu:
        reason = f"the original cannot run on {evidence.device}: {_summary(old)}"
        return Verdict.SKIPPED, reason, old.detail
    if old.outcome == "failed":
        return Verdict.BASELINE_FAILED, f"the original fails: {_summary(old)}", old.detail
    if old.outcome in _SUDDEN_ENDS:
        return _SUDDEN_ENDS[old.outcome], f"the original: {old.message}", old.detail
    if new is None and problem is None:
        return Verdict.MISSING, "the migrated file has no such test", ""
    if new is None and problem is not None:
        verdict = _SUDDEN_ENDS.get(problem.outcome, Verdict.MISSING)
        return verdict, f"the migrated test is not collected: {_summary(problem)}", problem.detail
    assert new is not None
    if evidence.new_needs_the_cpu:
        reason = f"the migrated test cannot run on {evidence.device}: {_summary(new)}"
        return Verdict.SKIPPED, reason, new.detail
    if new.outcome in _SUDDEN_ENDS:
        return _SUDDEN_ENDS[new.outcome], f"the migrated test: {new.message}", new.detail
    if new.outcome == "skipped":
        return Verdict.DIFFERENT, f"only the migrated test is skipped: {_summary(new)}", ""
    if new.outcome == "failed":
        return Verdict.DIFFERENT, f"the migrated test fails: {_summary(new)}", new.detail
    return None


def _by_alignment(evidence: Evidence) -> tuple[Verdict, str]:
    alignment = evidence.alignment
    assert alignment is not None
    assert evidence.new is not None
    if alignment.mismatches:
        first = alignment.mismatches[0]
        if evidence.agreed_once:
            return Verdict.INCONCLUSIVE, f"in some runs and not in others, {first.fault.reason}"
        return (
            Verdict.INCONCLUSIVE if first.fault.is_doubt else Verdict.DIFFERENT,
            first.fault.reason,
        )
    if evidence.old.expected_output != evidence.new.expected_output:
        return Verdict.INCONCLUSIVE, "the examples of the migrated doctest expect other output"
    compared = alignment.compared + len(evidence.old.expected_output)
    agree = f"{compared} compared and alike{in_part(alignment.compared_in_part)}"
    if alignment.not_compared:
        cause = ORIGINAL_VARIES
        if evidence.unshared_draws:
            cause = "they come from unseeded random ops whose draws the two sides cannot share"
        return Verdict.INCONCLUSIVE, f"{agree}; {alignment.not_compared} not compared, as {cause}"
    if not compared:
        return Verdict.INCONCLUSIVE, NOTHING_TO_COMPARE
    device = evidence.device
    if evidence.is_from_the_cpu and device not in evidence.new.placed.ran_on:
        cause = _why_not(evidence.new)
        return Verdict.SKIPPED, f"no op of the migrated test ran on {device}: {cause}"
    if (
        device != "cpu"
        and not evidence.is_from_the_cpu
        and device not in evidence.old.placed.ran_on
    ):
        return Verdict.SKIPPED, f"no op of the original ran on {device}: {_why_not(evidence.old)}"
    if device != "cpu" and device not in evidence.new.placed.ran_on:
        if evidence.old.placed.lifted_a_pin and pins_to_the_cpu(alignment.new_events):
            cause = "a scope keeps them on the CPU, as the original's session did"
            return Verdict.SKIPPED, f"no op of the migrated test ran on {device}: {cause}"
        # It computes only what the original, too, left on the CPU.
        stayed = set(evidence.new.placed.ops_on_cpu)
        if stayed and stayed.issubset(evidence.old.placed.ops_on_cpu):
            cause = _why_not(evidence.new)
            return Verdict.SKIPPED, f"no op of the migrated test ran on {device}: {cause}"
        return Verdict.INCONCLUSIVE, f"no op of the migrated test ran on {device} ({agree})"
    replayed = ", with the original's random numbers replayed" * evidence.is_replayed
    return Verdict.EQUIVALENT, f"assertions and fetched values: {agree}{replayed}"


def in_part(count: int) -> str:
    """For the large arrays of which a recording has a sample and sums."""
    return f" (only part of {count} large array{'s' * (count > 1)} was recorded)" * bool(count)


def _why_not(run: TestRun) -> str:
    if not run.placed.ops_on_cpu:
        return "it computes nothing that can be placed there"
    names = ", ".join(run.placed.ops_on_cpu[:4]) + (", ..." if run.placed.ops_on_cpu[4:] else "")
    return f"its ops have no kernel there or are tied to the CPU ({names})"
