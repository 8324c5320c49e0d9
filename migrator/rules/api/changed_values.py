"""Functions that TensorFlow 2 has under every old name, and that give other values."""

from collections.abc import Iterator

from migrator.knowledge.effects import public_name
from migrator.rules.api.renaming.aliases import respell
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper

_STAND_INS = {"linalg.logdet": "logdet", "nn.weighted_moments": "weighted_moments"}


class ChangedValues(Rule):
    name = "changed-values"
    summary = "Keeps the values of linalg.logdet and nn.weighted_moments, in compat.v1 too."
    why_safe = (
        "Each helper computes as TensorFlow 1 did. logdet is now complex for a complex matrix, "
        "and the moments are now 0, not NaN, where the weights add up to 0."
    )
    order = 10
    before = """\
import tensorflow as tf


def entropy(covariance):
    return tf.compat.v1.linalg.logdet(covariance) / tf.constant(2.0)
"""
    after = f"""\
import tensorflow as tf


{example_of("logdet")}

def entropy(covariance):
    return _tf1_logdet(covariance) / tf.constant(2.0)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        found = {
            reference.dotted: _STAND_INS[name]
            for reference in file.module.tensorflow_references
            if (name := public_name(reference.dotted)) in _STAND_INS
        }
        if found:
            yield from respell(file.module, found, lambda dotted, _: [helper(found[dotted])])
