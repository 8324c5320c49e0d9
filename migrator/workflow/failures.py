"""Makes a finding of each test that passed before the migration and fails after it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from migrator.model.ids import file_of
from migrator.model.results import Finding
from migrator.project.locate_tests import TestIndex
from migrator.report.finding_causes import FAILING_TEST, FAILURES
from migrator.source.places import Versions
from migrator.verify.model import TestResult, Verdict
from migrator.verify.tracebacks import deepest_line
from migrator.workflow.try_conversions.evidence import Outcomes

_SUDDEN = {Verdict.TIMEOUT: "hang", Verdict.CRASHED: "crash"}

Place = tuple[str, int, int | None]  # A path, a line of its original, and a cell.


def failure_findings(
    tests: Iterable[TestResult],
    outcomes: Outcomes,
    root: Path,
    read: Callable[[str], bytes | None],
) -> Iterator[tuple[str, Finding]]:
    """With their files. `root` is where the tests take the tree to be."""
    index = TestIndex([outcome.result for outcome in outcomes.values()], read)

    @cache
    def versions(path: str) -> Versions:
        return Versions(index.text(path), outcomes[path].output or index.text(path))

    def place(test: TestResult) -> Place:
        if test.script and test.script.cell is not None:
            return test.script.path, 1, test.script.cell
        if found := deepest_line(test, outcomes, root):
            return found[0], versions(found[0]).old_line(found[1]), None
        defined = [(path, each.line, None) for path, each in index.definitions(test.id)]
        file = test.script.path if test.script else file_of(test.id)
        return defined[0] if defined else (file, 1, None)

    failing: dict[Place, dict[str, TestResult]] = defaultdict(dict)
    for test in tests:
        if test.old_outcome == "passed" != test.new_outcome and test.needs_attention:
            failing[place(test)].setdefault(test.id, test)
    for (path, line, cell), there in failing.items():
        first, *others = there.values()
        kind, advice = _cause(first)
        who = first.id + (f" and {len(others)} more" if others else "")
        packages = f" ({first.package_note})" if first.packages else ""
        message = f"{who} passed before; {first.reason.rstrip('.')}{packages}. {advice}".strip()
        if path in outcomes:
            cause = f"{FAILING_TEST}:{kind}" if kind else ""
            yield path, Finding(line, FAILING_TEST, message, cell, cause, tuple(sorted(there)))


def _cause(test: TestResult) -> tuple[str, str]:
    if test.verdict in _SUDDEN:
        return _SUDDEN[test.verdict], ""
    known = (
        (kind, says) for kind, (sign, says) in FAILURES.items() if re.search(sign, test.reason)
    )
    return next(known, ("", ""))
