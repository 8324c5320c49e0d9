"""Names that TensorFlow 2 has nothing for."""

import ast
from collections.abc import Iterator

from migrator.model.results import Finding
from migrator.rules.api.renaming import RenamingRule
from migrator.rules.api.renaming.spelling import REMOVED
from migrator.rules.api.renaming.uses import gone
from migrator.rules.base import File, Rewrite


class NoSuccessor(RenamingRule):
    name = "no-successor"
    summary = "Reports what has no successor, and keeps it from failing code that never uses it."
    why_safe = (
        "Where the name would stop a whole module from being imported, a helper takes its "
        "place. The helper raises NotImplementedError, with the old name, on any real use."
    )
    before = """\
import tensorflow as tf
from tensorflow.contrib import quantize


def train(model_fn, input_fn):
    tf.contrib.learn.Estimator(model_fn).fit(input_fn=input_fn)
"""
    after = """\
import tensorflow as tf


def train(model_fn, input_fn):
    tf.contrib.learn.Estimator(model_fn).fit(input_fn=input_fn)
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        yield from super().apply(file)
        if file.module.index.top.bindings.keys().isdisjoint(REMOVED):
            return
        # The stand-ins of an earlier run are still work for a person.
        for call in file.module.nodes(ast.Call):
            match call:
                case ast.Call(ast.Name(callee), [ast.Constant(str(name))]) if callee in REMOVED:
                    is_foreign = name.startswith(("np.", "tfp."))
                    message = gone(name.replace("tf.", "tensorflow.", 1))
                    yield self.finding(
                        call, f"{name} is gone: replace it" if is_foreign else message
                    )
