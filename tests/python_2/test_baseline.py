"""The checker runs the first stage's output in the place of a Python 2 original."""

import json
from pathlib import Path

CASES = Path(__file__).parents[1] / "cases" / "python-2"
CHECKED = "self.assertEqual(1, 1)"
OWN_TEST = f"\n    def test_damaged(self):\n        {CHECKED}\n"


def test_tests_pass_and_verdicts_name_the_baseline_and_the_lines_of_the_original(cli, write):
    parts = [(CASES / f"{name}_test.py2").read_text() for name in ("halved_sizes", "tensors")]
    original = "".join(parts) + OWN_TEST
    write({"src/a_test.py": original})
    assert cli("src", "out").status == 0
    migrated = Path("out/a_test.py")
    migrated.write_text(migrated.read_text().replace(CHECKED, "self.assertEqual(2, 2)"))
    run = cli("verify", "src", "out", "-n", "1", "--json", "-")
    report = json.loads(run.stdout)
    assert "converted from Python 2" in report["baseline"]
    assert "do not cover that conversion" in run.err
    (test,) = (each for each in report["tests"] if each["verdict"] != "equivalent")
    assert len(report["tests"]) == 7
    assert test["divergence"]["old"]["line"] == len(original.splitlines())
