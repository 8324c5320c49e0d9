"""`type(x) is tf.Tensor`, which no tensor satisfies now."""

import ast
from collections.abc import Iterator

from migrator.knowledge.effects import public_name
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Part, replace

_ASSERTIONS = {
    "assertEqual": "assertIsInstance",
    "assertIs": "assertIsInstance",
    "assertIsNot": "assertNotIsInstance",
    "assertNotEqual": "assertNotIsInstance",
}


class TensorType(Rule):
    name = "tensor-type"
    summary = "Turns a comparison of type(x) with tf.Tensor into isinstance."
    why_safe = (
        "Every tensor of a graph had exactly that type. Now each has a subclass, so the "
        "comparison would be false without any error."
    )
    before = """\
import tensorflow as tf


def is_dense(x):
    return type(x) is tf.Tensor
"""
    after = """\
import tensorflow as tf


def is_dense(x):
    return isinstance(x, tf.Tensor)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not source.mentions("type("):
            return
        for reference in module.tensorflow_references:
            if public_name(reference.dotted) != "Tensor":
                continue
            callee: list[Part]
            match check := module.parent(reference.node):
                case ast.Compare(left, [ast.Is() | ast.Eq()], [right]):
                    callee = ["isinstance"]
                case ast.Compare(left, [ast.IsNot() | ast.NotEq()], [right]):
                    callee = ["not isinstance"]
                case ast.Call(ast.Attribute(case, name), [left, right], []) if name in _ASSERTIONS:
                    callee = [source.span(case), ".", _ASSERTIONS[name]]
                case _:
                    continue
            match right if left is reference.node else left:
                case ast.Call(ast.Name("type"), [value], []) if "#" not in source.code(check):
                    operands = source.span(value), ", ", source.span(reference.node)
                    yield Rewrite.of(replace(source, check, *callee, "(", *operands, ")"))
