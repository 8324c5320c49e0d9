"""The verdict on each test of the sample trees, against each baseline and on each device."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TREES = Path(__file__).parent / "trees"

DAMAGED = {
    "assertion_dropped": "assertAllEqual is no longer made",
    "bare_assert_dropped": "assert is no longer made",
    "tolerance_loosened": "loosened from rtol=1e-06, atol=1e-06 to rtol=1e-06, atol=0.01",
    "numpy_tolerance_loosened": "loosened",
    "predicate_loosened": "loosened",
    "places_loosened": "loosened",
    "error_bound_loosened": "a bound was loosened from 1e-08 to 1e-07",
    "bound_inside_assert_true_loosened": "loosened",
    "check_weakened": "given wrong values, assertEqual fails in the original",
    "exception_widened": "was InvalidArgumentError and is now OpError",
    "other_exception": "now AttributeError",
    "pattern_dropped": "had to match 'convert'",
    "except_widened": "is now Exception",
    "failure_swallowed": "fails only when migrated",
    "failure_would_be_swallowed": "would now swallow",
    "loop_cut_short": "fewer times",
    "stateful_op_run_once": "2 became 1",
    "op_no_longer_run": "no longer run",
    "assertion_op_dropped_eagerly": "no longer run",
    "keep_prob_read_as_rate": "a fetched value differs",
    "one_element_of_many": "1.0 became 1.5 at [211, 987]",
    "dtype_changed": "float32 became int32",
    "nan_appears": "2.0 became nan",
    "text_changed": "'b' became 'B'",
    "sparse_changed": "a fetched value differs",
    "ragged_changed": "a fetched value differs",
    "order_changed": "another order",
    "seed_changed": "a fetched value differs",
    "damage_beside_randomness": "1.0 became 2.0",
    "now_skipped": "only the migrated test is skipped",
    "now_fails": "the migrated test fails",
}
OTHERS = {
    "Unsteady::test_true_randomness": ("inconclusive", "change when the original is run again"),
    "Unsteady::test_draws_that_cannot_be_shared": ("equivalent", "random numbers replayed"),
    "Unsteady::test_nothing_recorded": ("inconclusive", "no assertion and no value"),
    "Unsteady::test_value_never_read": ("inconclusive", "never reads"),
    "Unsteady::test_skipped_on_both": ("skipped", "needs a TPU"),
    "Unsteady::test_broken_original": ("baseline-failed", "1 != 2"),
    "Damaged::test_no_longer_collected": ("missing", "no such test"),
    "test_rows": ("skipped", "a helper"),
}


@pytest.fixture(scope="module", params=["embedded", "real"])
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    (folder / "extra").mkdir()
    (folder / "extra" / "on_python_path.py").write_text("ANSWER = 7\n")
    command = [sys.executable, "-m", "migrator", "verify", TREES / "old", TREES / "new"]
    command += ["--json", "report.json", "--html", "report.html", "--no-cache"]
    command += ["--device", "cpu", "--device", "xla_cpu"]
    if request.param == "real":
        if "MIGRATOR_BASELINE_PYTHON" not in os.environ:
            pytest.skip("MIGRATOR_BASELINE_PYTHON is not set")
        command += ["--baseline-python", os.environ["MIGRATOR_BASELINE_PYTHON"]]
    search_path = os.pathsep.join(["extra", str(Path(__file__).parents[2])])
    variables = {**os.environ, "PYTHONPATH": search_path, "SHOP_STATE": "open"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    report = json.loads((folder / "report.json").read_text())
    tests = {(t["id"].partition("::")[2], t["device"]): t for t in report["tests"]}
    return {"out": done.stdout, "report": report, "tests": tests, "folder": folder}


# One worker pays for each run of the command, and not every worker.
pytestmark = pytest.mark.xdist_group("verdicts")


@pytest.mark.parametrize("device", ["cpu", "xla_cpu"])
@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_different(run, name, device):
    test = run["tests"][f"Damaged::test_{name}", device]
    assert test["verdict"] == "different"
    assert DAMAGED[name] in test["reason"]


@pytest.mark.parametrize("name", OTHERS)
def test_other_verdicts(run, name):
    test = run["tests"][name, "cpu"]
    assert test["verdict"] == OTHERS[name][0]
    assert OTHERS[name][1] in test["reason"]


def test_everything_else_is_equivalent(run):
    rest = {
        name: test["verdict"]
        for (name, device), test in run["tests"].items()
        if device == "cpu" and name not in OTHERS and not name.startswith("Damaged")
    }
    assert rest == dict.fromkeys(rest, "equivalent")
    assert len(rest) == 26


def test_a_device_result_needs_ops_on_that_device(run):
    ran = run["tests"]["Faithful::test_initializer_gone", "xla_cpu"]
    assert ran["verdict"] == "equivalent"
    assert "xla_cpu" in ran["old_ran_on"]
    assert "xla_cpu" in ran["new_ran_on"]
    fell_back = run["tests"]["Faithful::test_iterator", "xla_cpu"]
    assert (fell_back["verdict"], fell_back["old_ran_on"]) == ("skipped", ["cpu"])


def test_divergence_names_both_lines_and_the_worst_element(run):
    found = run["tests"]["Damaged::test_one_element_of_many", "cpu"]["divergence"]
    assert (found["index"], found["error"]) == ([211, 987], 0.5)
    for side in ("old", "new"):
        lines = (TREES / side / found[side]["path"]).read_text().splitlines()
        assert "got = self.evaluate(" in lines[found[side]["line"] - 1]
        assert (found[side]["dtype"], found[side]["shape"]) == ("float32", [300, 1000])
    assert "worst element [211, 987]: old 1.0, new 1.5, error 0.5" in run["out"]


def test_modes_are_those_of_the_run(run):
    fields = ("old_mode", "old_used_session", "new_mode", "new_used_session")
    for name, expected in {
        "feed_becomes_argument": ("graph", True, "eager", False),
        "unseeded_draws_in_a_graph": ("graph", True, "graph", True),
        "nothing_is_collected": ("graph", False, "graph", False),
        "shapes_and_dtypes": ("graph", False, "eager", False),
    }.items():
        test = run["tests"][f"Faithful::test_{name}", "cpu"]
        assert tuple(test[field] for field in fields) == expected


def test_reports(run):
    assert run["report"]["format"] == 1
    assert f"27 equivalent, {len(DAMAGED)} different, 1 missing, 3 inconclusive" in run["out"]
    assert "test_one_element_of_many" in (run["folder"] / "report.html").read_text()


def test_the_trees_are_left_as_they_were(run):
    assert not [path for path in TREES.rglob("*") if "cache" in path.name]
