"""The benchmark of the helpers reaches each one that can run outside a test."""

import os
import subprocess
import sys

import pytest

from benchmarks.helpers.__main__ import seconds_per_call, started
from benchmarks.helpers.catalog import (
    WORKLOADS,
    all_helpers,
    defined_under,
    migrate_keras_workloads,
    migrate_workloads,
)

BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
pytestmark = pytest.mark.xdist_group("helper_costs")


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("helpers") / "workloads"
    return folder, migrate_workloads(folder)


def test_each_helper_has_a_workload(migrated, tmp_path):
    for release in ("2.2", "2.3"):
        migrate_keras_workloads(tmp_path / release, release)
    only_in_tests = {"_data_order", "_on_cpu", "_get_test_data", "_keras_test", "_layer_test"}
    only_raising = {"_removed", "_removed_function"}
    assert all_helpers() - migrated[1] - defined_under(tmp_path) == only_in_tests | only_raising


def test_the_helpers_come_with_all_that_they_name(migrated):
    options = ["--isolated", "--no-cache", "--select", "F821", "--target-version", "py39"]
    subprocess.run([sys.executable, "-m", "ruff", "check", *options, migrated[0]], check=True)


@pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
def test_both_sides_answer(migrated):
    with started(BASELINE, WORKLOADS) as old, started(sys.executable, migrated[0]) as new:
        assert old.ask("list") == new.ask("list")
        assert min(seconds_per_call("promoted_integers", old, new)) > 0
