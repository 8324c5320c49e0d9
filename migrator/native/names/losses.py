"""`tf.losses` without weights, as a mean. These also added to a collection, so only for scripts."""

import ast

from migrator.native.arguments import Arguments
from migrator.native.names.operations import NewForm, without
from migrator.native.program import Program
from migrator.native.tree.forest import Hole

_ELEMENTWISE = {
    "mean_squared_error": "tf.math.squared_difference($predictions, $labels)",
    "absolute_difference": "tf.abs($predictions - $labels)",
    "softmax_cross_entropy": "tf.nn.softmax_cross_entropy_with_logits($onehot_labels, $logits)",
    "sparse_softmax_cross_entropy": (
        "tf.nn.sparse_softmax_cross_entropy_with_logits($labels, $logits)"
    ),
    "sigmoid_cross_entropy": (
        "tf.nn.sigmoid_cross_entropy_with_logits($multi_class_labels, $logits)"
    ),
    "log_loss": (
        "-$labels * tf.math.log($predictions + 1e-7)"
        " - (1 - $labels) * tf.math.log(1 - $predictions + 1e-7)"
    ),
    "hinge_loss": "tf.nn.relu(1 - (2 * $labels - 1) * $logits)",
}
NAMES = {f"losses.{name}" for name in _ELEMENTWISE}


def as_a_mean(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    name, given = program.name(call.func).removeprefix("losses."), without(given, "scope")
    if len(given) > 2:
        return None
    holes: dict[str, Hole] = {**given}
    for word, value in given.items():
        elements = program.elements(value)
        if name.startswith("sparse"):
            ranks = [len(e.shape or ()) for each in given.values() for e in program.elements(each)]
            if word == "labels" and len(ranks) > 1 and len(set(ranks)) == 1:
                holes[word] = program.expression("tf.squeeze($labels, -1)", labels=value)
            continue
        is_as_the_result = {e.dtype for e in elements} == {e.dtype for e in program.elements(call)}
        if not is_as_the_result and word != "logits":
            holes[word] = program.expression("tf.cast($value, tf.float32)", value=value)
        if word == "onehot_labels" and any(each.kind == "tensor" for each in elements):
            holes[word] = program.expression("tf.stop_gradient($value)", value=holes[word])
    return f"tf.reduce_mean({_ELEMENTWISE[name]})", holes
