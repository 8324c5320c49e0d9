"""The parts of `tf.contrib` that have a successor."""

from migrator.rules.api.renaming import RenamingRule


class Contrib(RenamingRule):
    name = "contrib"
    summary = "Moves tf.contrib names to TensorFlow, tf-slim, tf-keras or TensorFlow Probability."
    why_safe = (
        "Each successor is the same object under another name, or the same code in its new "
        "package. A few small ones, such as HParams, are written into the file and tested "
        "against 1.15."
    )
    before = """\
import tensorflow as tf
from tensorflow.contrib import slim


def project(inputs):
    return [slim.fully_connected(x, 4) for x in tf.contrib.framework.nest.flatten(inputs)]
"""
    after = """\
import tensorflow as tf
import tf_slim as slim


def project(inputs):
    return [slim.fully_connected(x, 4) for x in tf.nest.flatten(inputs)]
"""
