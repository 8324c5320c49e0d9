"""Public names that moved, or that mean something else in TensorFlow 2."""

from collections.abc import Iterator

from migrator.model import Finding
from migrator.rules.api.renaming import RenamingRule
from migrator.rules.base import File, Rewrite

# TensorFlow 1 installed TensorBoard along with itself; TensorFlow 2 no longer does.
_NEEDS_TENSORBOARD = (
    "tensorboard",
    "tensorflow.summary.",
    "tensorflow.compat.v2.summary.",
    "tensorflow.keras.callbacks.TensorBoard",
)


class MovedSymbol(RenamingRule):
    name = "moved-symbol"
    summary = "Gives a public symbol its TensorFlow 2 name, or else its name in tf.compat.v1."
    why_safe = (
        "The TensorFlow 2 name is used only where it is the same object, or is known to give "
        "the same result for this call. Everything else keeps its old behaviour through "
        "tf.compat.v1."
    )
    mechanical = True
    before = """\
import tensorflow as tf

noise = tf.log(tf.random_uniform([2, 2]))
rows = tf.where([True, False], noise, tf.to_float([[1, 2], [3, 4]]))
"""
    after = """\
import tensorflow as tf

noise = tf.math.log(tf.random.uniform([2, 2]))
rows = tf.compat.v1.where([True, False], noise, tf.cast([[1, 2], [3, 4]], tf.float32))
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        yield from super().apply(file)
        names = (reference.dotted for reference in file.module.references)
        if not file.modes.is_tensorflow_2 and any(n.startswith(_NEEDS_TENSORBOARD) for n in names):
            yield Rewrite.of(requires=["tensorboard"])
