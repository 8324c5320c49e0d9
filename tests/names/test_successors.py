"""Names of the kinds that released projects lost tests to behave as they did on 1.15.5."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.suites.catalog import load_suites
from benchmarks.suites.sources import needs_folder

CASES = Path(__file__).parents[1] / "cases" / "successors"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")


@pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
def test_each_passes_and_is_equivalent(tmp_path):
    # That suite's needs are the TensorFlow Probability of those days.
    old_packages = needs_folder(load_suites(["gan"])[0], Path(BASELINE)) / "old"
    new, report = tmp_path / "new", tmp_path / "report.json"
    migrator = [sys.executable, "-m", "migrator"]
    subprocess.run([*migrator, CASES, new], timeout=120, capture_output=True)
    options = ["--baseline-python", BASELINE, "--baseline-env", f"PYTHONPATH={old_packages}"]
    options += ["--device", "cpu", "-n", "1", "--json", report]
    subprocess.run([*migrator, "verify", CASES, new, *options], timeout=600)

    tests = json.loads(report.read_text())["tests"]
    assert [(t["id"], t["reason"]) for t in tests if t["verdict"] != "equivalent"] == []
    assert [t["new_outcome"] for t in tests] == ["passed"] * 11
