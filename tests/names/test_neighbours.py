"""What is written for SciPy, scikit-learn and pandas works with their releases of today."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.suites.catalog import Suite, load_suites
from benchmarks.suites.pytest_runs import suite_environment
from benchmarks.suites.sources import needs_folder
from migrator.knowledge.overrides.neighbours import ALIASES, MODULES

CASES = Path(__file__).parents[1] / "cases" / "neighbours"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
pytestmark = pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")


def printed(python, *arguments, **needs):
    folder = needs_folder(Suite("neighbours", "", **needs), Path(BASELINE))
    return subprocess.check_output([python, *arguments], env=suite_environment(folder), text=True)


def test_every_new_name_exists():
    needs = sorted(
        {pin for suite in load_suites(["wtte", "tffm", "deepexplain"]) for pin in suite.new_needs}
    )
    names = [*ALIASES.values(), *MODULES.values()]
    code = "import pkgutil, sys; print(len([*map(pkgutil.resolve_name, sys.argv[1:])]))"
    assert int(printed(sys.executable, "-c", code, *names, new_needs=needs)) == len(names)


def test_other_libraries_give_what_they_gave(cli):
    assert cli(CASES, "new", "--from", "tf1").status == 0
    old = printed(BASELINE, CASES / "libraries.py", old_needs=["pyyaml==5.4.1"])
    assert subprocess.check_output([sys.executable, "new/libraries.py"], text=True) == old
    assert len(old.splitlines()) == 8


def test_a_script_on_standalone_keras_gets_the_same_draws(cli, write):
    script = """\
import numpy as np
from keras.layers import Dense, Dropout
from keras.models import Sequential
model = Sequential([Dropout(0.2, input_shape=[3]), Dense(1)])
model.compile("sgd", "mse")
model.fit(np.random.rand(8, 3), np.random.rand(8), batch_size=4, nb_epoch=2, verbose=0)
"""
    write({"old/fit.py": script, "old/requirements.txt": "keras==2.2.4\n"})
    assert cli("old", "new").status == 0
    keras = needs_folder(Suite("", "", old_needs=load_suites(["tcn"])[0].old_needs), Path(BASELINE))
    baseline = ["--baseline-python", BASELINE, "--baseline-env", f"PYTHONPATH={keras / 'old'}"]
    checked = cli("verify", "old", "new", "--run=fit.py", "--device=cpu", "--json=-", *baseline)
    assert [test["verdict"] for test in json.loads(checked.stdout)["tests"]] == ["equivalent"]


def test_images_are_those_of_scipy_1_2(cli):
    assert cli(CASES, "new", "--from", "tf1").status == 0
    old = printed(BASELINE, CASES / "images.py", old_needs=["scipy==1.2.3", "pillow==9.5.0"])
    new = subprocess.check_output([sys.executable, "new/images.py"])
    assert json.loads(new) == json.loads(old)
    assert len(json.loads(old)) > 200


def test_a_library_that_reads_tf_estimator_on_import_loads(cli, write):
    code = "import gin.tf\nimport tensorflow as tf\n\nhook = gin.tf.GinConfigSaverHook('.')\n"
    code += "print(isinstance(hook, tf.train.SessionRunHook), 'estimator' in vars(tf))\n"
    write({"old/a.py": code})
    assert cli("old", "new").status == 0
    assert cli("new", "--check", "--from", "tf1").status == 0
    assert printed(sys.executable, "new/a.py", new_needs=["gin-config==0.5.0"]) == "True False\n"
