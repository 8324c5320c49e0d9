"""Repeats the tests that draw random numbers, since two draws can agree by chance."""

from collections import Counter
from collections.abc import Callable

from migrator.verify.model import TestResult
from migrator.workflow.evidence import verdicts_against

_NEEDED = 2
_TRIED = 4  # An original may itself fail under some seeds, which shows nothing.


def not_repeatable(
    tests: set[str], run: Callable[[tuple[str, ...], int], list[TestResult]]
) -> set[str]:
    """The ids that are not shown equivalent under enough other seeds. `run` takes ids and one."""
    agreed: Counter[str] = Counter()
    waiting = set(tests)
    for seed in range(1, _TRIED + 1):
        if not waiting:
            break
        results = run(tuple(sorted(waiting)), seed)
        causes = verdicts_against(r for r in results if r.old_outcome == "passed")
        agreed.update(test for test in waiting if test in causes and not causes[test])
        waiting = {
            test
            for test in waiting
            if not causes.get(test) and _NEEDED - (_TRIED - seed) <= agreed[test] < _NEEDED
        }
    return {test for test in tests if agreed[test] < _NEEDED}
