"""On the sample suites, each level only adds to the one below, and a second run changes nothing."""

from pathlib import Path

import pytest
from driver import migrate_files, texts_in

from migrator.model.results import Status

CASES = Path(__file__).parents[1] / "cases"
SUITES = ["modes", "traps", "eager_traps", "causes", "strength", "hooks", "forms"]
LEVELS = [{}, {"eager": True}, {"eager": True, "try_bold": True}]


def without_failure(files, options):
    results = migrate_files(files, **options)
    assert [r.findings for r in results.values() if r.status is Status.FAILED] == []
    return results


def eager_tests(results):
    return {(path, t.name) for path, r in results.items() for t in r.tests if t.mode == "eager"}


@pytest.fixture(params=SUITES)
def files(request):
    return texts_in(CASES / request.param)


def test_each_level_frees_what_the_one_below_does(files):
    default, proved, bold = (eager_tests(without_failure(files, options)) for options in LEVELS)
    assert default <= proved <= bold
    assert default < bold


def test_stored_evidence_gives_the_same_code_without_trying(files):
    tried = without_failure(files, LEVELS[2])
    bold = frozenset(
        (f"{path}::{each.name}", each.reach)
        for path, result in tried.items()
        for each in [*result.tests, *result.shared]
        if each.rung == "bold"
    )
    again = without_failure(files, {"eager": True, "bold": bold})
    assert {p: r.after for p, r in again.items()} == {p: r.after for p, r in tried.items()}


def test_a_second_run_changes_nothing(files):
    once = {path: result.after for path, result in without_failure(files, LEVELS[0]).items()}
    assert {path: result.after for path, result in without_failure(once, LEVELS[0]).items()} == once
