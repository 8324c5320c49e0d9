"""Migrated code computes what standalone Keras did. `record_originals.py` asked the real one."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.knowledge import store
from migrator.knowledge.overrides import standalone
from migrator.knowledge.standalone import chief_name

CASES = Path(__file__).parents[1] / "cases" / "keras_releases"
# The others run the same code of the helpers on both.
ALSO_ON_2_3 = (
    *("optimizer_arguments", "seeded_fit", "masked_sequences", "cosines", "custom_layers"),
    *("saved_models", "batch_dots"),
)
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "TF_USE_LEGACY_KERAS"}
ENVIRONMENT |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": "dst"}
AFTER_THE_PINS = """
import tf_keras


def test_tf_keras_is_itself_again():
    assert tf_keras.layers.Softmax().name == "softmax"
    assert type(tf_keras.optimizers.get("sgd")) is tf_keras.optimizers.SGD
"""


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, f"{path}/{key}").items()}


def roughly(value):
    return pytest.approx(value, rel=1e-4, abs=1e-5) if isinstance(value, float) else value


@pytest.fixture
def run_claims(cli, write, workspace):
    """Migrates and runs them, after the code `first`. Returns what the process printed."""

    def run(python, release, chosen=(), first=""):
        shutil.copytree(CASES / release, release)
        claims = (CASES / "claims.py").read_bytes()
        write({"src/claims.py": claims, "src/requirements.txt": f"keras=={release}\n"})
        assert cli("src", "dst").status == 0
        script = f"{first}\nimport runpy\nrunpy.run_module('claims', run_name='__main__')"
        command = [python, "-c", script, release, "now.json", *chosen]
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        paths = CASES / release / "gave.json", workspace / "now.json"
        old, new = (json.loads(path.read_text()) for path in paths)
        old, new = leaves({name: old[name] for name in chosen or old}), leaves(new)
        assert [value for path, value in [*old.items(), *new.items()] if "/error" in path] == []
        assert len(old) > 300
        assert new == {path: roughly(value) for path, value in old.items()}
        return done.stdout

    return run


def test_samples_and_then_the_claims_of_2_2(cli, write, run_claims):
    """They share a process, since loading TensorFlow takes as long as either."""
    files = cli(CASES / "samples", "samples", "--json=-").files
    found = [(path, each["cause"]) for path, file in files.items() for each in file["findings"]]
    assert found == [("masked_loss_test.py", "standalone-keras:release")]
    write({"samples/z_test.py": AFTER_THE_PINS})
    samples = "import os, pytest; pytest.main(['-q', '-c', os.devnull, '--rootdir=.', 'samples'])"
    printed = run_claims(sys.executable, "2.2.4", first=samples)
    assert "\n12 passed" in printed, printed


def test_claims_of_2_3_on_the_oldest_versions_at_hand(run_claims):
    run_claims(os.environ.get("MIGRATOR_OLDEST_PYTHON", sys.executable), "2.3.1", ALSO_ON_2_3)


def test_each_override_is_for_a_name_that_the_table_has():
    names = [*standalone.MOVES, *standalone.EARLY_MOVES, *standalone.RENAMED_ARGUMENTS]
    assert [name for name in names if f"keras.{name}" not in store.standalone_keras()] == []
    assert [name for name in names if chief_name(f"keras.{name}") != name] == []
