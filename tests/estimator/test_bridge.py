"""Estimators run through the bridge as they did on 1.15.5, and only their users meet it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.knowledge import store
from migrator.knowledge.overrides.estimator import BRIDGE
from migrator.knowledge.symbols import look_up

CASES = Path(__file__).parents[1] / "cases" / "estimators"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
MODEL = "import tensorflow as tf\n\n\ndef build(fn):\n    return tf.estimator.Estimator(fn)\n"
HOOKS = (
    "import tensorflow as tf\n\n\ndef hooks(mode):\n"
    "    return [tf.estimator.StopAtStepHook(3)] * (mode == tf.estimator.ModeKeys.TRAIN)\n"
)
DEFINITION = "def _tf1_estimator("


@pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
def test_cases_are_equivalent(cli):
    assert cli(CASES, "new").status == 0
    run = cli("verify", CASES, "new", "--baseline-python", BASELINE, "--json", "-")
    verdicts = [test["verdict"] for test in json.loads(run.stdout)["tests"]]
    count = sum(path.read_text().count("  def test") for path in CASES.glob("*.py"))
    assert verdicts == ["equivalent"] * count, run.err


def test_every_bridged_name_is_there_and_nothing_is_switched_early(cli, write):
    contrib = ["add_metrics", "InMemoryEvaluatorHook", "SavedModelEstimator", "stop_if_lower_hook"]
    listed = [*store.v1(), *store.modules(), *store.moves("contrib"), *store.moves("private")]
    names = [
        name
        for name in [*listed, *(f"contrib.estimator.{name}" for name in contrib)]
        if ("estimator" in name or "tpu" in name)
        and (symbol := look_up(f"tensorflow.{name}"))
        and any(successor.name.startswith(BRIDGE) for successor in symbol.successors)
    ]
    assert len(names) > 200
    text = "import tensorflow as tf\n"
    text += "def direct():\n    from tensorflow_estimator import estimator\n"
    text += "    return estimator.RunConfig\n"
    text += "".join(f"def name_{n}():\n    return tf.{name}\n" for n, name in enumerate(names))
    write({"old/uses.py": text})
    assert cli("old", "new").status == 0
    environment = {k: v for k, v in os.environ.items() if k != "TF_USE_LEGACY_KERAS"}
    probe = Path(__file__).with_name("probe_bridge.py")
    subprocess.run([sys.executable, probe], env=environment | {"PYTHONPATH": "new"}, check=True)


@pytest.mark.parametrize("flags", [[], ["--inline-helpers"]])
def test_bridge_is_a_module_of_its_own(cli, write, flags):
    write({"old/model.py": MODEL, "old/hooks.py": HOOKS})
    run = cli("old", "new", "--json", "-", *flags)
    texts = {path.name: path.read_text() for path in Path("new").glob("*.py")}
    [bridge] = [name for name in texts if DEFINITION in texts[name]]
    assert bridge.endswith("_support_estimator.py")
    assert [name for name in texts if bridge.removesuffix(".py") in texts[name]] == ["model.py"]
    assert json.loads(run.stdout)["requirements"] == ["tensorflow-estimator", "tf-keras"]
    assert cli("new", "--check", *flags).status == 0


def test_hooks_and_modes_need_no_bridge(cli):
    run = cli("-", stdin=HOOKS.encode())
    assert run.status == 0
    assert "estimator(" not in run.out
    assert "tensorflow-estimator" not in run.err


def test_lone_file_and_notebook_carry_the_bridge(cli):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": MODEL.splitlines(True)}
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 2})
    for text in (MODEL, notebook):
        once = cli("-", stdin=text.encode())
        assert once.out.count(DEFINITION) == 1
        assert cli("-", stdin=once.stdout).out == once.out


def test_script_that_trains_gets_the_old_behaviour(cli):
    script = MODEL + "\n\nbuild(print).train(print)\n"
    assert "\ntf.compat.v1.disable_v2_behavior()\n" in cli("-", stdin=script.encode()).out


@pytest.mark.parametrize(
    "name",
    [
        "tf.estimator.BoostedTreesRegressor",
        "tf.estimator.tpu.experimental.EmbeddingConfigSpec",
        "tf.contrib.estimator.replicate_model_fn",
    ],
)
def test_what_the_package_lacks_is_reported(cli, name):
    run = cli("-", stdin=MODEL.replace("tf.estimator.Estimator", name).encode())
    assert run.status == 1
    assert f"{name} is not in TensorFlow 2" in " ".join(run.err.split())
