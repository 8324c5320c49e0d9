"""`tf.keras`, `tf.layers` and the RNN cells, which Keras 3 dropped or changed."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import is_within
from migrator.model import Finding
from migrator.rules.api.renaming import RenamingRule
from migrator.rules.base import File, Rewrite

_STANDALONE = (
    "the keras package is now Keras 3, which has no sessions or graph mode: "
    "import tf_keras in its place"
)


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

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        yield from super().apply(file)
        module = file.module
        if file.modes.is_tensorflow_2 or not module.tensorflow_references:
            return
        for alias in module.nodes(ast.alias):
            dotted = module.imported(alias)
            if is_within(dotted, "keras") and not file.project.locate(module.path, dotted):
                yield self.finding(module.flow.statement_of(alias), _STANDALONE, "standalone")
