"""Functions that TensorFlow 2 has under every old name, and that give other values or shapes."""

from collections.abc import Iterator

from migrator.knowledge.effects import public_name
from migrator.rules.api.renaming.aliases import respell
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper

_TRANSPOSED = ("nn.conv1d_transpose", "nn.conv2d_transpose", "nn.atrous_conv2d_transpose")
_STAND_INS = {
    name: name.partition(".")[2] for name in ("linalg.logdet", "nn.weighted_moments", *_TRANSPOSED)
}


class ChangedValues(Rule):
    name = "changed-values"
    summary = "Keeps the results of logdet, weighted_moments and transposed convolutions."
    why_safe = (
        "Each helper computes as TensorFlow 1 did. logdet is now complex for a complex matrix, "
        "the moments are now 0, not NaN, where the weights add up to 0, and a transposed "
        "convolution no longer takes its static batch size from output_shape."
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
