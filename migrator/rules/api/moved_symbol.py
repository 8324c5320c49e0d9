"""Public names that moved, or that mean something else in TensorFlow 2."""

import re
from collections.abc import Iterator

from migrator.knowledge import homes
from migrator.model.results import Finding
from migrator.rules.api.renaming import RenamingRule
from migrator.rules.api.renaming.uses import new_meaning
from migrator.rules.base import File, Rewrite

_ABOUT_SUMMARIES = re.compile(r"(?i)summary|tensorboard")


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
        if file.modes.is_tensorflow_2:
            return
        old = {reference.dotted for reference in file.module.references}
        names = (new_meaning(file, name) or "" for name in old if _ABOUT_SUMMARIES.search(name))
        if any(map(homes.needs_tensorboard, names)):
            yield Rewrite.of(requires=["tensorboard"])
