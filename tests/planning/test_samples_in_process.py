"""On the sample suites, each level only adds to the one below, and a second run changes nothing."""

from pathlib import Path

import pytest

from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.model import Options, Status

CASES = Path(__file__).parents[1] / "cases"
SUITES = ["modes", "traps", "eager_traps", "causes", "strength", "hooks", "forms"]
LEVELS = [Options(), Options(eager=True), Options(eager=True, try_bold=True)]


def migrate(files, options):
    project = Project(files, files.get)
    results = {path: migrate_source(text, path, project, options) for path, text in files.items()}
    assert [r.findings for r in results.values() if r.status is Status.FAILED] == []
    return results


def eager_tests(results):
    return {(path, t.name) for path, r in results.items() for t in r.tests if t.mode == "eager"}


@pytest.fixture(params=SUITES)
def files(request):
    folder = CASES / request.param
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.py")}


def test_each_level_frees_what_the_one_below_does(files):
    default, proved, bold = (eager_tests(migrate(files, options)) for options in LEVELS)
    assert default <= proved <= bold
    assert default < bold


def test_stored_evidence_gives_the_same_code_without_trying(files):
    tried = migrate(files, LEVELS[2])
    bold = frozenset(
        (f"{path}::{each.name}", each.reach)
        for path, result in tried.items()
        for each in [*result.tests, *result.shared]
        if each.rung == "bold"
    )
    again = migrate(files, Options(eager=True, bold=bold))
    assert {p: r.after for p, r in again.items()} == {p: r.after for p, r in tried.items()}


def test_a_second_run_changes_nothing(files):
    once = {path: result.after for path, result in migrate(files, LEVELS[0]).items()}
    assert {path: result.after for path, result in migrate(once, LEVELS[0]).items()} == once
