"""The loop of `--verify`: try every conversion, hold back each without evidence, check again."""

import dataclasses
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import Protocol

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.model.conversions import Conversion
from migrator.model.ids import (
    class_of,
    file_of,
)
from migrator.model.options import Options
from migrator.project.locate_tests import TestIndex
from migrator.project.memory.record_file import Objection
from migrator.verify.model import RefusedConversion, TestResult, Verdict, VerifyResult
from migrator.workflow.try_conversions.evidence import Outcomes, Weighing, conversions_in
from migrator.workflow.try_conversions.module_mentions import Naming
from migrator.workflow.try_conversions.other_seeds import not_repeatable
from migrator.workflow.try_conversions.refusals import Refusals

_Run = tuple[str, str]  # The id of a test, and a device.
_Objections = dict[tuple[str, str], Objection]
_BEST = 2


class Check(Protocol):
    def __call__(self, outcomes: Outcomes, tests: tuple[str, ...], seed: int = 0) -> VerifyResult:
        """Runs the given files or ids, or all of them, on a migration; on request, reseeded."""


class Attempt(Struct, frozen=True):
    options: Options
    outcomes: Outcomes
    verification: VerifyResult
    causes: Mapping[tuple[str, str], Objection] = field(default_factory=dict)
    refusals: Mapping[tuple[str, str], RefusedConversion] = field(default_factory=dict)


class Ladder:
    def __init__(
        self,
        migrate: Callable[[Options], Outcomes],
        check: Check,
        read: Callable[[str], bytes | None],
        root: Path = Path(),
    ) -> None:
        """`root` is where the tests take the tree to be."""
        self._migrate, self._check, self._read, self._root = migrate, check, read, root
        self._repeated: set[tuple[str, str]] = set()  # The bold ones that other seeds left alike.
        self._refusals: dict[tuple[str, str], RefusedConversion] = {}
        self._reseeded: list[TestResult] = []  # The runs of the last round under other seeds.

    def climb(self, options: Options) -> Attempt:
        """The result is what its options give, with no `try_bold`: a later run gives it again."""
        self._repeated = set(options.decided.bold)
        attempt = self._first(options.deciding(try_bold=options.eager))
        # Each round holds back more of a finite set of conversions, so the loop ends.
        while True:
            settled = self._settled(attempt)
            attempt = self._mended(settled)
            if attempt is settled:
                bold = frozenset(c.as_bold for c in conversions_in(attempt.outcomes) if c.is_bold)
                attempt = self._with(attempt, attempt.options.deciding(try_bold=False, bold=bold))
                if attempt.verification is settled.verification:
                    return self._explained(attempt)

    def _explained(self, attempt: Attempt) -> Attempt:
        held = sorted(self._refusals.keys() & attempt.causes)
        refusals = {each: self._refusals[each] for each in held}
        verification = dataclasses.replace(attempt.verification, refused=list(refusals.values()))
        return replace(attempt, verification=verification, refusals=refusals)

    def _note(
        self,
        attempt: Attempt,
        evidence: Weighing,
        causes: _Objections,
        harmed: Container[_Run] = (),
    ) -> None:
        refusals = Refusals(attempt.outcomes, self._read, self._root)
        for each in evidence.conversions:
            cause = causes.get(each.decision, Objection.UNTRIED)
            if cause is Objection.UNTRIED or each.decision in self._refusals:
                continue
            runs = evidence.results_of(each.users)
            if cause is Objection.OTHER_SEED:
                ids = {run.id for run in runs}
                runs = [run for run in self._reseeded if run.id in ids]
            elif cause is Objection.HARMS_OTHERS:
                files = {file_of(run.id) for run in runs}
                runs = [run for run in attempt.verification.tests if file_of(run.id) in files]
                runs = [run for run in runs if (run.id, run.device) in harmed]
            self._refusals[each.decision] = (
                RefusedConversion(each.id, cause, "a statement never ran", evidence.unrun(each))
                if cause is Objection.UNRUN_CODE
                else refusals.explain(each, cause, runs)
            )

    def _first(self, options: Options) -> Attempt:
        outcomes = self._migrate(options)
        idle = {
            c.decision: Objection.UNTRIED
            for c in conversions_in(outcomes)
            if not c.eager_users
            or (c.path in options.decided.untested and c.as_bold not in options.decided.bold)
        }
        if idle:
            options = options.deciding(held_back=options.decided.held_back.union(idle))
            outcomes = self._migrate(options)
        return Attempt(options, outcomes, self._check(outcomes, ()), idle)

    def _settled(self, attempt: Attempt) -> Attempt:
        while True:
            evidence = self._evidence(attempt)
            refused = evidence.refusals()
            refused |= self._refused_by_other_seeds(attempt, evidence, refused)
            lost = {each.id for each in refused}
            idle = {c: Objection.UNTRIED for c in evidence.conversions if c.eager_users <= lost}
            causes = {each.decision: cause for each, cause in (idle | refused).items()}
            if causes.keys() <= attempt.options.decided.held_back:
                return attempt
            self._note(attempt, evidence, causes)
            attempt = self._holding_back(attempt, causes)

    def _refused_by_other_seeds(
        self, attempt: Attempt, evidence: Weighing, refused: Mapping[Conversion, Objection]
    ) -> dict[Conversion, Objection]:
        lost = {each.id for each in refused}
        lost.update(user for each in refused for user in each.users)
        drawing = {
            each: {r.id for r in evidence.results_of(each.eager_users - lost) if r.draws}
            for each in evidence.conversions
            if each.is_bold and each not in refused and each.as_bold not in self._repeated
        }

        def run(tests: tuple[str, ...], seed: int) -> list[TestResult]:
            results = self._check(attempt.outcomes, tests, seed).tests
            self._reseeded += results
            return results

        self._reseeded = []
        failed = not_repeatable(set().union(*drawing.values()), run)
        self._repeated.update(each.as_bold for each in drawing)

        def answers(users: Iterable[str]) -> bool:
            return any(result.id in failed for result in evidence.results_of(users))

        # Shared code answers only for the users that have no conversion of their own.
        own = {each.id for each in evidence.conversions}
        return {
            each: Objection.OTHER_SEED
            for each in evidence.conversions
            if answers(each.eager_users - own if each.is_shared else each.users)
        }

    def _mended(self, attempt: Attempt) -> Attempt:
        """Holds back what harms other tests: the code that they share, or else their neighbours."""
        evidence = self._evidence(attempt)
        before = _standings(attempt)
        beyond_help = {(t.id, t.device) for t in attempt.verification.tests if _is_beyond_help(t)}
        ailing = {run for run, standing in before.items() if standing < _BEST} - beyond_help
        ran_as = {
            each: {(r.id, r.device) for r in evidence.results_of(each.users)}
            for each in evidence.conversions
        }

        def suspects(runs: set[_Run], scope: Callable[[str], str], shared: bool) -> _Objections:
            scopes = {scope(test) for test, _ in runs}
            return {
                each.decision: Objection.HARMS_OTHERS
                for each, its_runs in ran_as.items()
                if (each.is_shared or not shared) and any(scope(t) in scopes for t, _ in its_runs)
            }

        if not (everything := suspects(ailing, file_of, False)):
            return attempt
        best = _standings(self._holding_back(attempt, everything))
        helped = frozenset(run for run in ailing if best.get(run, 0) > before[run])
        if files := tuple(sorted({file_of(test) for test, _ in helped})):
            # A test that fares better by luck says nothing against its neighbours.
            again = self._check(attempt.outcomes, files).tests
            still = (t for t in again if _standing(t) < best.get((t.id, t.device), 0))
            helped &= {(t.id, t.device) for t in still if not t.varies_by_itself}
        harmed = set(helped)
        guilty: _Objections = {}
        for scope, shared in ((str, True), (class_of, False)):
            if causes := suspects(harmed, scope, shared):
                found = _standings(self._holding_back(attempt, guilty | causes))
                mended = {run for run in harmed if found.get(run, 0) >= best[run]}
                guilty |= suspects(mended, scope, shared)
                harmed -= mended
        guilty |= suspects(harmed, file_of, False)
        if guilty.keys() <= attempt.options.decided.held_back:
            return attempt
        self._note(attempt, evidence, guilty, helped)
        return self._holding_back(attempt, guilty)

    def _holding_back(self, attempt: Attempt, causes: _Objections) -> Attempt:
        options = attempt.options.deciding(
            held_back=attempt.options.decided.held_back.union(causes)
        )
        return self._with(replace(attempt, causes={**causes, **attempt.causes}), options)

    def _with(self, attempt: Attempt, options: Options) -> Attempt:
        """Whole files run again, since a test that changed may affect one that did not."""
        if options == attempt.options:
            return attempt
        outcomes = self._migrate(options)
        changed = {
            path
            for path in outcomes.keys() & attempt.outcomes.keys()
            if outcomes[path].output != attempt.outcomes[path].output
        }
        verification = attempt.verification
        ran = {file_of(test.id) for test in verification.tests}
        if again := ran & Naming(outcomes, self._read).loading(changed):
            tests = [test for test in verification.tests if file_of(test.id) not in again]
            tests += self._check(outcomes, tuple(sorted(again))).tests
            verification = dataclasses.replace(
                verification, tests=sorted(tests, key=lambda t: file_of(t.id))
            )
        return Attempt(options, outcomes, verification, attempt.causes)

    def _evidence(self, attempt: Attempt) -> Weighing:
        index = TestIndex([outcome.result for outcome in attempt.outcomes.values()], self._read)
        return Weighing(
            attempt.outcomes, attempt.verification.tests, index, attempt.options.decided.bold
        )


def _standings(attempt: Attempt) -> dict[_Run, int]:
    """How well each test fares whose original passes."""
    tests = attempt.verification.tests
    return {(t.id, t.device): _standing(t) for t in tests if t.old_outcome == "passed"}


def _standing(test: TestResult) -> int:
    return int(test.new_outcome == "passed") if test.needs_attention else _BEST


def _is_beyond_help(test: TestResult) -> bool:
    """Then it is inconclusive, however it and its neighbours are written."""
    has_evidence = test.compared or test.not_compared or test.divergence
    return test.varies_by_itself or (test.verdict is Verdict.INCONCLUSIVE and not has_evidence)
