"""What the verdicts on a migration say about each of its conversions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import attrgetter

from migrator.model.conversions import Conversion, conversions_of
from migrator.model.decisions import Decision
from migrator.model.ids import (
    join_id,
)
from migrator.model.results import Mode
from migrator.project.locate_tests import TestIndex
from migrator.project.memory.record_file import Objection
from migrator.project.model import Outcome
from migrator.verify.model import TestResult, Verdict
from migrator.workflow.try_conversions import unrun_code
from migrator.workflow.try_conversions.fixed_conditions import Place

Outcomes = dict[str, Outcome]

NO_PROOF_OF_HARM = (Verdict.INCONCLUSIVE, Verdict.BASELINE_FAILED, Verdict.SKIPPED)
_id_of = attrgetter("id")


def conversions_in(outcomes: Outcomes) -> Iterator[Conversion]:
    for path, outcome in outcomes.items():
        yield from conversions_of(path, outcome.result)


class Weighing:
    """`known` are the bold conversions that an earlier run found equivalent."""

    def __init__(
        self,
        outcomes: Outcomes,
        results: Iterable[TestResult],
        index: TestIndex,
        known: frozenset[Decision],
    ) -> None:
        self.conversions = list(conversions_in(outcomes))
        self._known = known
        self._file = cache(
            lambda path: unrun_code.parse(
                path, (path in outcomes and outcomes[path].output) or index.text(path)
            )
        )
        self._results: dict[str, list[TestResult]] = defaultdict(list)
        self._ambiguous: set[str] = set()
        for result in results:
            keys = [join_id(path, test.name) for path, test in index.definitions(result.id)]
            # Where several could be the one that ran, it speaks for none of them.
            self._ambiguous.update(keys if len(keys) > 1 else ())
            for key in keys:
                self._results[key].append(result)

    def results_of(self, tests: Iterable[str]) -> list[TestResult]:
        return [result for test in sorted(tests) for result in self._results[test]]

    def refusals(self) -> dict[Conversion, Objection]:
        found = {each: self._against(each) for each in self.conversions}
        return {each: cause for each, cause in found.items() if cause}

    def _against(self, conversion: Conversion) -> Objection | None:
        results = self.results_of(conversion.users)
        has_run_whole = all(self._results[user] for user in conversion.users)
        if not results or (conversion.is_bold and not has_run_whole):
            return None if conversion.as_bold in self._known else Objection.UNTRIED
        if conversion.is_shared:
            if all(map(self._against_test, conversion.eager_users)):
                return Objection.UNTRIED
        elif cause := self._against_test(conversion.id):
            return cause
        elif conversion.is_bold and any(map(needed_a_graph, results)):
            return Objection.STILL_A_GRAPH
        return Objection.UNRUN_CODE if self.unrun(conversion) else None

    def unrun(self, conversion: Conversion) -> str:
        """Code of it that no user ran, or that a test left out and may run elsewhere."""
        results = [r for r in self.results_of(conversion.users) if r.new_outcome == "passed"]
        file, by_all = self._file(conversion.path), _places(results)[conversion.path]
        found = unrun_code.never_run(file, conversion.name, by_all, is_shared=conversion.is_shared)
        if found or conversion.is_shared:
            return found
        runs = (_places(list(each)) for _, each in groupby(sorted(results, key=_id_of), _id_of))
        ran = ({self._file(path): places for path, places in run.items()} for run in runs)
        return next(filter(None, map(unrun_code.left_out, ran)), "")

    def _against_test(self, test: str) -> Objection | None:
        if not self._results[test] or test in self._ambiguous:
            return Objection.NO_EVIDENCE
        return next(filter(None, verdicts_against(self._results[test]).values()), None)


def _places(results: list[TestResult]) -> dict[str, set[Place]]:
    """By file, what ran on any device."""
    found: dict[str, set[Place]] = defaultdict(set)
    for path, line, column in (each for result in results for each in result.statements):
        found[path].add((line, column))
    return found


def needed_a_graph(result: TestResult) -> bool:
    return result.new_used_session or result.new_mode is Mode.GRAPH


def verdicts_against(results: Iterable[TestResult]) -> dict[str, Objection | None]:
    """By id. A test needs to be equivalent on one device, and at worst skipped on the others."""
    verdicts: dict[str, set[Verdict]] = defaultdict(set)
    for result in results:
        verdicts[result.id].add(result.verdict)
    return {test: _cause(seen - {Verdict.SKIPPED}) for test, seen in verdicts.items()}


def _cause(verdicts: set[Verdict]) -> Objection | None:
    if verdicts == {Verdict.EQUIVALENT}:
        return None
    if verdicts - {Verdict.EQUIVALENT, *NO_PROOF_OF_HARM}:
        return Objection.DIFFERENT
    return Objection.INCONCLUSIVE if Verdict.INCONCLUSIVE in verdicts else Objection.NO_EVIDENCE
