"""New imports go into their group, and imports that an edit left unused go."""

import re

import pytest
from driver import migrate

SLIM = "\nx = tf.contrib.layers.layer_norm, tf.add\n"
STACK = "\nx = array_ops.stack\n"
ARRAY_OPS = "from tensorflow.python.ops import array_ops\n"
TF = "import tensorflow as tf\n"


def head(text, **others):
    """The migrated text, up to its last statement."""
    files = {"a.py": text, "own.py": "", **{f"{name}.py": code for name, code in others.items()}}
    after = migrate(text, "a.py", files, written_for="tf1", tree="tree").after
    return after.partition("\nx = ")[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f"import os\n\n{TF}import yaml\n\nimport own\n",
            f"{TF}import tf_slim as slim\nimport yaml\n",
        ),
        (f"import six\nsix.prepare()\n{TF}", f"six.prepare()\n{TF}import tf_slim as slim\n"),
        (f"{TF}from yaml import *\n", "from yaml import *\nimport tf_slim as slim\n"),
    ],
)
def test_package_joins_its_group(before, after):
    assert after in head(before + SLIM)


def test_unused_import_goes():
    assert head(f"import os\n\n{ARRAY_OPS}{STACK}") == f"import os\n\n{TF}"
    assert head(f"{TF}\n{ARRAY_OPS}{STACK}") == TF


def test_import_stays_for_those_who_need_it():
    assert ARRAY_OPS in head(f"{ARRAY_OPS}{STACK}y = array_ops.ones\n")
    assert ARRAY_OPS in head(f'{ARRAY_OPS}{STACK}__all__ = ["array_ops"]\n')
    assert ARRAY_OPS in head(ARRAY_OPS + STACK, b="from a import x, array_ops\n")
    assert ARRAY_OPS in head(ARRAY_OPS + STACK, b="from a import *\n")
    assert ARRAY_OPS in head(ARRAY_OPS + STACK, b="import a as c\n\nc.array_ops.ones\n")
    assert ARRAY_OPS not in head(ARRAY_OPS + STACK, b="from a import x\n")


def test_stand_in_for_an_import_follows_the_imports():
    written = head("from tensorflow.contrib import quantize\nimport yaml\n\nx = quantize\n")
    assert re.sub(r"_tf1_\w+_support", "_tf1_support", written) == (
        "import yaml\n\nfrom _tf1_support import _tf1_removed\n\n"
        'quantize = _tf1_removed("tf.contrib.quantize")\n'
    )
