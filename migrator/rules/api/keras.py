"""`tf.keras`, `tf.layers` and the RNN cells, which Keras 3 dropped or changed."""

from migrator.rules.api.renaming import RenamingRule


class Keras(RenamingRule):
    name = "keras"
    summary = "Moves tf.keras, tf.layers and the RNN cells to the tf-keras package."
    why_safe = (
        "tf-keras is the continuation of the Keras inside TensorFlow 1. It is imported by its "
        "own name, so neither TF_USE_LEGACY_KERAS nor the order of imports matters."
    )
    before = """\
import tensorflow as tf


def head(x):
    return tf.layers.dense(tf.keras.layers.Flatten()(x), 10)
"""
    after = """\
import tf_keras
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers


def head(x):
    return v1_layers.dense(tf_keras.layers.Flatten()(x), 10)
"""
