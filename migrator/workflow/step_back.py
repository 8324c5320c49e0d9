"""The loop of `--verify`: check, hold back each converted test without evidence, check again."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from migrator.model import FileResult, Options
from migrator.project.locate import TestIndex
from migrator.project.model import Decisions, Outcome
from migrator.verify.model import TestResult, Verdict, VerifyResult

Outcomes = dict[str, Outcome]
# Runs the tests of the given files, or all of them, on a migration.
Check = Callable[[Outcomes, tuple[str, ...]], VerifyResult]


@dataclass(frozen=True)
class Attempt:
    options: Options
    outcomes: Outcomes
    verification: VerifyResult
    untried: Decisions = frozenset()  # Held back only because no test that ran is known to be it.


class StepBack:
    def __init__(
        self,
        migrate: Callable[[Options], Outcomes],
        check: Check,
        read: Callable[[str], bytes | None],
    ) -> None:
        self._migrate, self._check, self._read = migrate, check, read

    def run(self, options: Options) -> Attempt:
        outcomes = self._migrate(options)
        attempt = Attempt(options, outcomes, self._check(outcomes, ()))
        untried = _conversions_in(attempt, set(outcomes)) - self._evidence(attempt).keys()
        # Each round holds back more of a finite set of tests, so the loop ends.
        while decisions := self._without_evidence(attempt) - attempt.options.held_back:
            attempt = self._holding_back(attempt, decisions)
        return replace(self._blaming_neighbours(attempt), untried=untried)

    def _without_evidence(self, attempt: Attempt) -> Decisions:
        shown = {decision for decision, holds in self._evidence(attempt).items() if holds}
        return _conversions_in(attempt, set(attempt.outcomes)) - shown

    def _evidence(self, attempt: Attempt) -> dict[tuple[str, str], bool]:
        """For each test that ran, whether it was equivalent under every id that it has."""
        index, evidence = self._index(attempt), dict[tuple[str, str], bool]()
        for test_id, is_equivalent in _equivalence(attempt.verification.tests).items():
            definitions = index.definitions(test_id)
            for path, test in definitions:
                decision = (f"{path}::{test.name}", test.digest)
                # Where several could be the one that ran, it speaks for none of them.
                holds = is_equivalent and len(definitions) == 1
                evidence[decision] = holds and evidence.get(decision, True)
        return evidence

    def _blaming_neighbours(self, attempt: Attempt) -> Attempt:
        """Holds back whole files where that mends a test, as tests can share state."""
        broken = {
            (test.id, test.device)
            for test in attempt.verification.tests
            if test.needs_attention and test.verdict is not Verdict.BASELINE_FAILED
        }
        suspects = _conversions_in(attempt, {_file_of(test_id) for test_id, _ in broken})
        if not suspects:
            return attempt
        trial = self._holding_back(attempt, suspects)
        still_broken = {(t.id, t.device) for t in trial.verification.tests if t.needs_attention}
        guilty = _conversions_in(attempt, {_file_of(i) for i, _ in broken - still_broken})
        if guilty == suspects:
            return trial
        return self._holding_back(attempt, guilty) if guilty else attempt

    def _holding_back(self, attempt: Attempt, decisions: Decisions) -> Attempt:
        options = replace(attempt.options, held_back=attempt.options.held_back | decisions)
        outcomes = self._migrate(options)
        # A support module may be needed only now.
        earlier = {path: outcome.output for path, outcome in attempt.outcomes.items()}
        changed = {p for p, outcome in outcomes.items() if outcome.output != earlier.get(p)}
        old = attempt.verification
        again = self._files_to_run_again(attempt, changed)
        if not again:
            return Attempt(options, outcomes, old)
        new = self._check(outcomes, tuple(sorted(again)))
        tests = [test for test in old.tests if _file_of(test.id) not in again] + new.tests
        tests.sort(key=lambda test: _file_of(test.id))
        return Attempt(options, outcomes, replace(old, tests=tests))

    def _files_to_run_again(self, attempt: Attempt, changed: set[str]) -> set[str]:
        """The changed files, and those that name one of them, directly or through others."""
        reached, newest = set(changed), changed
        modules = [path for path in attempt.outcomes if path.endswith(".py")]
        while newest:
            names = [_module_name(path).encode() for path in newest]
            newest = {
                path
                for path in modules
                if path not in reached and any(map((self._read(path) or b"").__contains__, names))
            }
            reached |= newest
        return reached & {_file_of(test.id) for test in attempt.verification.tests}

    def _index(self, attempt: Attempt) -> TestIndex:
        return TestIndex(_results(attempt), self._read)


def _equivalence(tests: Iterable[TestResult]) -> dict[str, bool]:
    """A test needs to be equivalent on one device, and at worst skipped on the others."""
    verdicts: dict[str, set[Verdict]] = defaultdict(set)
    for test in tests:
        verdicts[test.id].add(test.verdict)
    return {i: seen - {Verdict.SKIPPED} == {Verdict.EQUIVALENT} for i, seen in verdicts.items()}


def _conversions_in(attempt: Attempt, paths: set[str]) -> Decisions:
    return frozenset(
        (f"{file.path}::{test.name}", test.digest)
        for file in _results(attempt)
        if file.path in paths
        for test in file.tests
        if test.converted
    )


def _results(attempt: Attempt) -> list[FileResult]:
    return [outcome.result for outcome in attempt.outcomes.values()]


def _file_of(test_id: str) -> str:
    return test_id.partition("::")[0]


def _module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
