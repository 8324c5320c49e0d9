"""Names under `tensorflow.python` that left their module."""

from migrator.rules.api.renaming import RenamingRule


class PrivateSymbol(RenamingRule):
    name = "private-symbol"
    summary = "Follows tensorflow.python names and modules to where they live now."
    why_safe = (
        "A name that 1.15 also exported publicly gets its public name, which will not move "
        "again. Any other is matched to the definition of the same name and parameters in "
        "TensorFlow 2."
    )
    mechanical = True
    before = """\
from tensorflow.python.data.experimental.ops import sleep
from tensorflow.python.ops import array_ops


def slow_pairs(dataset):
    return dataset.apply(sleep.sleep(100)).map(lambda x: array_ops.stack([x, x]))
"""
    after = """\
import tensorflow as tf
from tensorflow.python.data.experimental.ops import testing as sleep


def slow_pairs(dataset):
    return dataset.apply(sleep.sleep(100)).map(lambda x: tf.stack([x, x]))
"""
