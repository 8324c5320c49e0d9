"""Suites on which the obvious rewrite is wrong still behave alike after the migration."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from driver import migrate

from migrator.rules import all_rules
from migrator.verify import verify
from migrator.verify.model import Settings, Verdict

STAYS = r"def (\w+)\(self\):  # stays"
ROOT = Path(__file__).parents[2]
# These assert the draws of an op without a seed, and get a finding for it.
BEYOND_SAVING = ("testImplicitOpSeed", "testGraphSeedFromSetUp")


def modes_after(source, destination, *flags):
    """The mode of each test, by name."""
    report = destination.with_suffix(".json")
    command = [sys.executable, "-m", "migrator", source, destination, "--json", report, *flags]
    assert subprocess.run(command, capture_output=True).returncode in (0, 1)
    files = json.loads(report.read_text())["files"]
    return {test["name"]: test["mode"] for file in files for test in file["tests"]}


@pytest.mark.parametrize(
    ("suite", "flags"),
    [
        ("tests/cases/modes", []),
        ("tests/cases/modes", ["--eager"]),
        ("tests/cases/traps", ["--eager"]),
        ("tests/cases/eager_traps", []),
        ("tests/cases/eager_traps", ["--eager"]),
        ("corpus/tf1", ["--eager"]),
    ],
    ids=lambda value: Path(value).name if isinstance(value, str) else "".join(value) or "default",
)
def test_suite_is_equivalent(tmp_path, suite, flags):
    modes = modes_after(ROOT / suite, tmp_path / "new", *flags)
    assert "graph" in modes.values()
    assert "eager" in modes.values() or not flags

    recording = ROOT / "corpus/recorded" if suite == "corpus/tf1" else None
    results = verify(ROOT / suite, tmp_path / "new", Settings(workers=1, recording=recording)).tests
    results = [r for r in results if not r.id.endswith(BEYOND_SAVING)]
    fine = (Verdict.EQUIVALENT, Verdict.SKIPPED)
    assert [(r.id, r.reason) for r in results if r.verdict not in fine] == []
    assert sum(r.verdict is Verdict.EQUIVALENT for r in results) > 0.9 * len(modes)

    modes_after(tmp_path / "new", tmp_path / "again", *flags)
    for path in (tmp_path / "new").rglob("*.py"):
        again = tmp_path / "again" / path.relative_to(tmp_path / "new")
        assert again.read_text() == path.read_text()


def bold_tree(root, folder):
    """The cases of the rules whose conversions are bold, as test files."""
    (root / folder).mkdir()
    cases = ROOT / "tests/cases"
    rules = [*(rule.name for rule in all_rules() if rule.is_bold), "eager-placement"]
    paths = [path for rule in rules for path in (cases / rule).glob("*.before.py")]
    for path in [*paths, *cases.glob("*/*.bold.before.py")]:
        text = path.read_text()
        if folder == "new":
            text = migrate(text, eager=True, try_bold=True, written_for="tf1").after
        name = f"{path.parent.name.replace('-', '_')}_{path.name.partition('.')[0]}_test.py"
        (root / folder / name).write_text(text)
    return root / folder


def test_bold_conversions_are_equivalent_and_eager(tmp_path):
    old, new = bold_tree(tmp_path, "old"), bold_tree(tmp_path, "new")
    results = verify(old, new, Settings(workers=1)).tests
    assert [(r.id, r.reason) for r in results if r.verdict is not Verdict.EQUIVALENT] == []
    staying = {n for path in old.glob("*.py") for n in re.findall(STAYS, path.read_text())}
    in_graphs = {
        r.id.rpartition("::")[2] for r in results if r.new_mode != "eager" or r.new_used_session
    }
    assert in_graphs == staying | {"test_size_1", "test_size_2"}
    assert len(results) > 2 * len(in_graphs)


def test_two_steps_free_what_one_step_frees(tmp_path):
    at_once = modes_after(ROOT / "corpus/tf1", tmp_path / "once", "--eager")
    modes_after(ROOT / "corpus/tf1", tmp_path / "pinned")
    assert modes_after(tmp_path / "pinned", tmp_path / "twice", "--eager") == at_once


def test_plain_tests_all_become_eager(tmp_path):
    plain = ROOT / "tests/cases/traps/plain_arithmetic_test.py"
    modes = modes_after(plain, tmp_path / plain.name, "--eager")
    assert list(modes.values()) == ["eager"] * 12
