"""`tf.random.gamma`, whose result has lost part of its static shape."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.knowledge.effects import public_name
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.calls import bind
from migrator.source.edits import replace

_PARAMETERS = ("shape", "alpha", "beta", "dtype", "seed", "name")
_LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp)


class GammaShape(Rule):
    name = "gamma-shape"
    summary = "Keeps the static shape of a gamma draw whose parameters may be partly known."
    why_safe = (
        "The helper makes the same call, and then states the shape that TensorFlow 1 inferred. "
        "TensorFlow 2 forgets each size of 1 once another size is unknown."
    )
    order = 10
    before = """\
import tensorflow as tf


def rates(alpha):
    return tf.random.gamma([2], alpha)
"""
    after = f"""\
{example_of("random_gamma")}

def rates(alpha):
    return _tf1_random_gamma([2], alpha)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        for reference in module.tensorflow_references:
            is_gamma = public_name(reference.dotted) in ("random_gamma", "random.gamma")
            call = module.call_of(reference.node) if is_gamma else None
            if call and not file.runs_eagerly(call) and not _has_constant_parameters(module, call):
                yield Rewrite.of(replace(file.source, call.func, helper("random_gamma")))


def _has_constant_parameters(module: Module, call: ast.Call) -> bool:
    bound = bind(call, _PARAMETERS)
    return bound is not None and all(
        isinstance(node, _LITERALS)
        for name in bound.keys() & {"alpha", "beta"}
        for node in module.walk(module.value_of(bound[name]))
    )
