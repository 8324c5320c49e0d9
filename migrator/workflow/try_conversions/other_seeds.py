"""Repeats the tests that draw random numbers, since a test can pass by the luck of its draws."""

from collections.abc import Callable

from migrator.verify.model import OTHER_SEEDS, TestResult
from migrator.workflow.try_conversions.evidence import verdicts_against


def not_repeatable(
    tests: set[str], run: Callable[[tuple[str, ...], int], list[TestResult]]
) -> set[str]:
    """The ids that are not equivalent under each other seed. `run` takes ids and one.

    An original that fails under one depends on its draws, which eager ops do not repeat.
    """
    agreeing = set(tests)
    for seed in OTHER_SEEDS:
        if agreeing:
            causes = verdicts_against(run(tuple(sorted(agreeing)), seed))
            agreeing = {test for test in agreeing if test in causes and not causes[test]}
    return tests - agreeing
