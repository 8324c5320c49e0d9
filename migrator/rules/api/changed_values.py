"""Functions that TensorFlow 2 has under every old name, and that give other values or shapes."""

import ast
from collections.abc import Iterator

from migrator.knowledge.effects import public_name
from migrator.rules.api.renaming.aliases import respell
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.edits import replace

_TRANSPOSED = ("nn.conv1d_transpose", "nn.conv2d_transpose", "nn.atrous_conv2d_transpose")
_STAND_INS = {
    name: name.partition(".")[2] for name in ("linalg.logdet", "nn.weighted_moments", *_TRANSPOSED)
}

_LEAST_EPSILON = "1.001e-5"
# Whether each is fused unless it is told otherwise.
_NORMALIZATIONS = {
    **dict.fromkeys(("contrib.layers.batch_norm", "contrib.slim.batch_norm"), True),
    **dict.fromkeys(("layers.batch_normalization", "layers.BatchNormalization"), False),
    "nn.fused_batch_norm": True,
}


class ChangedValues(Rule):
    name = "changed-values"
    summary = "Keeps the results of a few ops that changed, in compat.v1 too."
    why_safe = (
        "Each helper computes as TensorFlow 1 did. logdet is now complex for a complex matrix, "
        "the moments are now 0, not NaN, where the weights add up to 0, and a transposed "
        "convolution no longer takes its static batch size from output_shape. A fused batch "
        "normalization no longer raises its epsilon to 1.001e-5, so the call does."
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
        found = {}
        for reference in file.module.tensorflow_references:
            name, call = public_name(reference.dotted), file.module.call_of(reference.node)
            if name in _STAND_INS:
                found[reference.dotted] = _STAND_INS[name]
            if call and name in _NORMALIZATIONS:
                yield from _raised_epsilon(file, call, _NORMALIZATIONS[name])
        if found:
            yield from respell(file.module, found, lambda dotted, _: [helper(found[dotted])])


def _raised_epsilon(file: File, call: ast.Call, is_fused: bool) -> Iterator[Rewrite]:
    given = {word.arg: word.value for word in call.keywords}
    told = getattr(given["fused"], "value", False) if "fused" in given else None
    epsilon, source = given.get("epsilon"), file.source
    if epsilon is None or not (is_fused if told is None else told is True):
        return
    match file.module.value_of(epsilon):
        case ast.Constant(int() | float() as number) if number >= float(_LEAST_EPSILON):
            return
        case ast.Constant() if isinstance(epsilon, ast.Constant):
            yield Rewrite.of(replace(source, epsilon, _LEAST_EPSILON))
        case _ if _LEAST_EPSILON not in source.code(epsilon):
            span = source.span(epsilon)
            yield Rewrite.of(replace(source, epsilon, "max(", span, f", {_LEAST_EPSILON})"))
