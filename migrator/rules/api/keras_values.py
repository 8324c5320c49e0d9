"""Losses and callbacks that tf-keras has under their old names, and that give other results."""

import ast
import re
from collections.abc import Iterator

from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.old_behavior import example_of, old_behavior
from migrator.syntax.edits import replace

_KERAS = re.compile(r"tensorflow\.(?:compat\.v1\.|python\.|contrib\.)?keras\.(\w+\.\w+)")
# The helper for each name, and the arguments without which nothing has changed, by position.
_CHANGED: dict[str, tuple[str, dict[str, int]]] = {
    "callbacks.EarlyStopping": ("early_stopping", {"baseline": 5, "restore_best_weights": 6}),
    "losses.CosineSimilarity": ("cosine_similarity", {}),
    "losses.Huber": ("huber", {"reduction": 1}),
    **{
        name: ("cosine_proximity", {})
        for name in (
            *("losses.cosine", "losses.cosine_proximity", "losses.cosine_similarity"),
            *("metrics.cosine", "metrics.cosine_proximity"),
        )
    },
}


class KerasValues(Rule):
    name = "keras-values"
    summary = "Keeps the sign of the cosine losses, the shape of Huber and the old EarlyStopping."
    why_safe = (
        "Each helper derives from what tf-keras has, and undoes the one change since 1.15. Huber "
        "and EarlyStopping are replaced only if they are given an argument that shows the change."
    )
    order = 10
    before = """\
import tensorflow as tf

loss = tf.keras.losses.CosineSimilarity()
"""
    after = f"""\
import tf_keras


{example_of("cosine_similarity")}

loss = _tf1_cosine_similarity()
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        for reference in [] if file.modes.is_tensorflow_2 else module.tensorflow_references:
            match = _KERAS.fullmatch(reference.dotted)
            if match and match[1] in _CHANGED:
                helper, arguments = _CHANGED[match[1]]
                call = module.call_of(reference.node)
                if not arguments or (call and _may_be_given(call, arguments)):
                    edit = replace(file.source, reference.node, old_behavior(helper))
                    yield Rewrite.of(edit, requires=["tf-keras"])


def _may_be_given(call: ast.Call, arguments: dict[str, int]) -> bool:
    return len(call.args) > min(arguments.values()) or any(
        word.arg in (*arguments, None) and ast.unparse(word.value) not in ("None", "False")
        for word in call.keywords
    )
