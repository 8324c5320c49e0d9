"""Reports a seeded shuffle in code that was eager all along, where no pin restores its order."""

from collections.abc import Iterator

from migrator.analysis.tensors.data_order import seeded_shuffles
from migrator.model import Finding
from migrator.rules.base import File, Rule


class DataOrder(Rule):
    name = "data-order"
    summary = "Reports a seeded Dataset.shuffle in a file that enables eager execution."
    why_safe = (
        "Nothing is changed. On TensorFlow 1 each loop over such a dataset began the same order "
        "again, and a shuffle that was repeated at once drew its order in another way."
    )
    before = after = """\
import tensorflow as tf

tf.compat.v1.enable_eager_execution()
digits = tf.data.Dataset.range(10).shuffle(10, seed=1)
"""

    def apply(self, file: File) -> Iterator[Finding]:
        if file.modes.is_eager_throughout and file.modes.uses_tensorflow:
            for call in seeded_shuffles(file.module):
                yield self.finding(
                    call,
                    "this seeded shuffle gives another order on TensorFlow 2 when it is repeated "
                    "or looped over again; pass reshuffle_each_iteration=False for one order in "
                    "every loop, and update what relies on the old one",
                )
