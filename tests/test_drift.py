"""Code whose names still exist and whose behaviour moved keeps the values that it had on 1.15.5.

The cases assert those values themselves, so plain pytest on their migration holds them.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from driver import migrate_files

CASES = Path(__file__).parent / "cases" / "drift"
RUNNER = Path(__file__).parent / "names" / "run_each_file.py"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
OLDEST = os.environ.get("MIGRATOR_OLDEST_PYTHON")


def without_findings(texts, **options):
    results = migrate_files(texts, **options).values()
    assert [finding for result in results for finding in result.findings] == []
    return {result.path: result.after for result in results}


def run(texts, folder, names, python=sys.executable):
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    files = [folder / name for name in names]
    environment = {k: v for k, v in os.environ.items() if k != "TF_USE_LEGACY_KERAS"}
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "TEST_TMPDIR": str(folder / "tmp")}
    subprocess.run([python, RUNNER, *files], env=environment, timeout=600, check=True)
    return {
        f"{file.name}::{test}": outcome
        for file in files
        for test, outcome in json.loads(file.with_suffix(".json").read_text()).items()
    }


def assert_all_pass(outcomes, texts):
    failed = {test: outcome for test, outcome in outcomes.items() if outcome != "passed"}
    assert not failed, "\n".join(f"{test}\n{text}" for test, text in failed.items())
    assert len(outcomes) >= len(re.findall(r"(?m)^ *def test", "".join(texts))) > 0


@pytest.fixture(scope="module")
def originals():
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(CASES.glob("*.py"))}


def test_values_are_kept_at_both_levels(originals, tmp_path):
    default, eager = without_findings(originals), without_findings(originals, eager=True)
    texts = default | {
        f"eager_{name}": text
        for name, text in eager.items()
        if name.endswith("_test.py") and text != default[name]
    }
    names = [name for name in texts if name.endswith("_test.py")]
    assert_all_pass(run(texts, tmp_path, names), [texts[name] for name in names])


@pytest.mark.skipif(not OLDEST, reason="MIGRATOR_OLDEST_PYTHON is not set")
def test_further_forms_pass_on_the_oldest_versions(originals, tmp_path):
    texts = without_findings(originals)
    names = [name for name in texts if name.endswith("_forms_test.py")]
    assert_all_pass(run(texts, tmp_path, names, OLDEST), [texts[name] for name in names])


def test_second_run_changes_nothing(originals):
    once = without_findings(originals)
    assert without_findings(once) == once


def test_converted_test_keeps_the_errors_of_the_cpu(originals):
    name = "order_forms_test.py"
    text = without_findings({name: originals[name]}, eager=True)[name]
    assert 'testIndexOutOfRange(self):\n    self.enter_context(tf.device("CPU"))\n' in text


@pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
def test_further_forms_describe_tensorflow_1(originals, tmp_path):
    names = [name for name in originals if name.endswith("_forms_test.py")]
    assert_all_pass(run(originals, tmp_path, names, BASELINE), [originals[n] for n in names])
