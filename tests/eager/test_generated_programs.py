"""Generated session programs behave alike before the migration, and after it at both levels."""

import pytest
from driver import migrate
from session_programs import generate

from migrator.verify import verify
from migrator.verify.model import Settings, Verdict

SEEDS = range(200)
NAME = "generated_test.py"


def without_findings(text, eager):
    result = migrate(text, NAME, eager=eager)
    assert not result.findings
    return result


@pytest.mark.parametrize("eager", [False, True], ids=["default", "eager"])
def test_migrated_programs_are_equivalent(tmp_path, eager):
    # In several files, since AutoGraph parses the whole file again for each lambda.
    for start in SEEDS[::20]:
        result = without_findings(generate(SEEDS[start : start + 20]), eager)
        for side, text in [("old", result.before), ("new", result.after)]:
            (tmp_path / side).mkdir(exist_ok=True)
            (tmp_path / side / f"from_{start}_{NAME}").write_text(text)
    tests = verify(tmp_path / "old", tmp_path / "new", Settings(workers=1)).tests
    assert len(tests) >= len(SEEDS)
    assert [
        (test.id, test.reason) for test in tests if test.verdict is not Verdict.EQUIVALENT
    ] == []


def test_many_programs_are_converted():
    tests = without_findings(generate(SEEDS), eager=True).tests
    assert sum(test.converted for test in tests) > len(SEEDS) / 5


@pytest.mark.parametrize("eager", [False, True], ids=["default", "eager"])
def test_second_run_changes_nothing(eager):
    once = without_findings(generate(SEEDS), eager).after
    assert without_findings(once, eager).after == once
