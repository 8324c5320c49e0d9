"""What is added to a dependency file is what the migrated code imports, and no more."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PIN = "tensorflow==1.15.5\n"
HEAD = "import tensorflow as tf\n\n\ndef f(x):\n    tf.log(x)\n    "
USES = {
    "tf.summary.scalar('a', x), tf.summary.FileWriter('b'), tf.summary.text('c', x)": "",
    "tf.contrib.summary.scalar('a', x)": "",
    "tf.compat.v2.summary.create_file_writer('a')": "",
    "open('tensorboard.log')  # from tensorboard import nothing": "",
    "tf.compat.v2.summary.histogram('a', x)": "tensorboard",
    "from tensorboard import program; program.TensorBoard()": "tensorboard",
    "tf.contrib.tensorboard.plugins.projector.ProjectorConfig()": "tensorboard",
    "tf.keras.callbacks.TensorBoard()": "tensorboard tf-keras",
    "tf.keras.losses.Huber()": "tf-keras",
    "tf.contrib.rnn.LayerNormBasicLSTMCell(1)": "tf-keras",
    "tf.contrib.layers.flatten(x)": "tf-slim",
    "tf.contrib.distributions.Beta(1.0, 1.0)": "tensorflow-probability tf-keras",
    "tf.estimator.Estimator(x)": "tensorflow-estimator tf-keras",
}


def added(folder):
    lines = Path(folder, "requirements.txt").read_text().splitlines()
    assert lines[0] == "tensorflow==2.22.*"
    return [Requirement(line).name for line in lines[1:]]


@pytest.mark.parametrize("helpers", [[], ["--inline-helpers"]])
@pytest.mark.parametrize("use", USES)
def test_file_and_summary_name_the_same_packages(cli, write, use, helpers):
    write({"p/m.py": f"{HEAD}{use}\n", "p/requirements.txt": PIN})
    first = cli("p", "--in-place", "--skip", "dependencies", "--json", "-", *helpers)
    assert json.loads(first.stdout)["requirements"] == USES[use].split()
    cli("p", "--in-place")
    assert added("p") == USES[use].split()


def test_shared_support_module_burdens_only_its_users(cli, write):
    uses = {"a": "tf.estimator.Estimator(x)", "b": "tf.contrib.seq2seq.tile_batch(x, 2)"}
    write({f"p/{name}/m.py": f"{HEAD}{use}\n" for name, use in uses.items()})
    write({f"p/{name}/requirements.txt": PIN for name in uses})
    cli("p", "--in-place")
    assert (added("p/a"), added("p/b")) == (["tensorflow-estimator", "tf-keras"], [])


def test_notebook_counts(cli, write):
    sources = ["%matplotlib inline\nimport tensorflow as tf", "tf.layers.dense(x, 1)"]
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": s} for s in sources]
    notebook = {"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells}
    write({"p/n.ipynb": json.dumps(notebook), "p/requirements.txt": PIN})
    cli("p", "--in-place")
    assert added("p") == ["tf-keras"]


def test_the_tree_s_own_copy_of_a_package_is_not_added(cli, write):
    code = f"{HEAD}import tf_slim\n"
    write({"p/m.py": code, "p/tf_slim/__init__.py": "", "p/requirements.txt": PIN})
    cli("p", "--in-place")
    assert added("p") == []


def test_one_file_loads_no_reader_of_dependency_files(write):
    write({"m.py": f"{HEAD}pass\n", "pyproject.toml": "[project]\n", "requirements.txt": PIN})
    command = [sys.executable, "-X", "importtime", "-m", "migrator", "m.py", "--diff"]
    printed = subprocess.run(command, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in printed.splitlines()}
    assert "migrator.codemod" in loaded
    assert not loaded & {"tomlkit", "packaging.requirements", "migrator.project.dependencies.tree"}


WITHOUT_TENSORBOARD = """
import sys
sys.modules["tensorboard"] = None
import tensorflow as tf
from tensorflow.python.ops import summary_ops_v2
with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    v1 = tf.compat.v1.summary
    v1.scalar("a", 1.0), v1.histogram("b", [1.0]), v1.text("c", tf.constant("x"))
    v1.FileWriter("old", session.graph).add_summary(session.run(v1.merge_all()))
with tf.summary.create_file_writer("new").as_default():
    summary_ops_v2.scalar("a", 1.0, step=0)
    print("written")
    tf.summary.scalar("a", 1.0, step=0)
"""


def test_only_the_new_summaries_fail_without_tensorboard(workspace):
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_TENSORBOARD], capture_output=True, text=True
    )
    assert done.stdout == "written\n"
    assert "TensorBoard is not installed" in done.stderr
