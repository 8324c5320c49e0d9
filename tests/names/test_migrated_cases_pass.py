"""The sample suites, once migrated, pass on the installed TensorFlow 2 under plain pytest."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from driver import migrate_files, texts_in

CASES = Path(__file__).parents[1] / "cases"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
# It asserts draws that depend on how 1.15 numbered its operations.
BEYOND_SAVING = {("stateful_ops_test.py", "testImplicitOpSeed")}


def write_migrated(source, destination):
    results = migrate_files({p: text for p, text in texts_in(source).items() if "/" not in p})
    destination.mkdir(exist_ok=True)
    for path, result in results.items():
        (destination / path).write_text(result.after, encoding="utf-8")
    return results


def run_each(folder, python=sys.executable):
    files = sorted(folder.glob("*_test.py"))
    environment = {k: v for k, v in os.environ.items() if k != "TF_USE_LEGACY_KERAS"}
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "TEST_TMPDIR": str(folder / "tmp")}
    script = Path(__file__).with_name("run_each_file.py")
    subprocess.run([python, script, *files], env=environment, timeout=600, check=True)
    return {
        (file.name, test): outcome
        for file in files
        for test, outcome in json.loads(file.with_suffix(".json").read_text()).items()
    }


def count_tests(folder):
    texts = (path.read_text(encoding="utf-8") for path in folder.glob("*_test.py"))
    return sum(len(re.findall(r"(?m)^ +def test", text)) for text in texts)


def failures(outcomes):
    return {test: outcome for test, outcome in outcomes.items() if outcome != "passed"}


@pytest.mark.parametrize("suite", ["forms", "traps", "idioms", "reports"])
def test_migrated_suite_passes(suite, tmp_path):
    first = write_migrated(CASES / suite, tmp_path / "once")
    second = write_migrated(tmp_path / "once", tmp_path / "twice")
    assert [path for path, result in second.items() if result.after != result.before] == []

    outcomes = run_each(tmp_path / "once")
    failed = failures(outcomes)
    for path, test in BEYOND_SAVING & failed.keys():
        lines = first[path].before.splitlines()
        near = (lines[max(f.line - 4, 0) : f.line] for f in first[path].findings)
        assert any(test in line for above in near for line in above), "it needs a finding"
        del failed[path, test]
    assert not failed, "\n".join(f"{test}\n{text}" for test, text in failed.items())
    assert len(outcomes) >= count_tests(CASES / suite)


@pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
def test_idioms_describe_tensorflow_1(tmp_path):
    shutil.copytree(CASES / "idioms", tmp_path / "idioms")
    outcomes = run_each(tmp_path / "idioms", BASELINE)
    assert not failures(outcomes)
    assert len(outcomes) == count_tests(CASES / "idioms")


def test_removed_names_fail_only_their_users(tmp_path):
    write_migrated(CASES / "removed", tmp_path)
    outcomes = run_each(tmp_path)
    users = {test: outcome for test, outcome in outcomes.items() if "uses" in test[1]}
    assert failures(outcomes) == users
    assert len(users) == len(outcomes) - 2 == 8
    for outcome in users.values():
        assert re.search(r"NotImplementedError: tf\.[\w.]+ was removed from TensorFlow", outcome)
