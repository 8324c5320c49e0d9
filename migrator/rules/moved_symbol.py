"""Public names that moved, or that mean something else in TensorFlow 2."""

from migrator.rules.renaming import RenamingRule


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
