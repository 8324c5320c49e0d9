"""`tf.multiply` now names a plain operand "x" or "y" in the caller's scope."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.knowledge.effects import public_name
from migrator.rules.api.raw_ops import PARAMETERS, as_raw_op
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.calls import bind


class OperandNames(Rule):
    name = "operand-names"
    summary = 'Keeps tf.multiply from taking the name "x" or "y" that the file gives to a tensor.'
    why_safe = (
        'TensorFlow 2 calls the constant of `tf.multiply(t, 2.0)` "y", so that a fetch of "y:0" '
        "gets 2.0 and no error. The raw op is the same product, and names it as TensorFlow 1 did."
    )
    order = 40
    before = """\
import tensorflow as tf


def double(x):
    return tf.multiply(x, 2.0, name="y")
"""
    after = """\
import tensorflow as tf


def double(x):
    return tf.raw_ops.Mul(x=x, y=2.0, name="y")
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        if not file.source.mentions("multiply"):
            return
        texts = {node.value for node in module.nodes(ast.Constant)}
        named = {getattr(w.value, "value", 0) for w in module.nodes(ast.keyword) if w.arg == "name"}
        taken = [name for name in ("x", "y") if name in named or f"{name}:0" in texts]
        for reference in module.tensorflow_references if taken else ():
            call = module.call_of(reference.node)
            if not call or public_name(reference.dotted) not in ("multiply", "math.multiply"):
                continue
            bound = bind(call, PARAMETERS) or {}
            if any(name in bound and _is_plain(module, bound[name]) for name in taken):
                yield Rewrite.of(as_raw_op(file.source, call, "Mul"))


def _is_plain(module: Module, node: ast.expr) -> bool:
    """Whether `node` is evidently not a tensor."""
    match module.value_of(node):
        case ast.Constant() | ast.List() | ast.Tuple() | ast.UnaryOp(operand=ast.Constant()):
            return True
        case ast.Call(function):
            return (module.resolve(function) or "").startswith(("numpy.", "math."))
    return False
