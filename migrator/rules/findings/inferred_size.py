"""Reports tests that hide a size from the graph in a constant, which no longer hides it."""

import ast
from collections.abc import Iterator

from migrator.analysis.flow.values import Values
from migrator.model import Finding
from migrator.rules.base import File, Rule


class InferredSize(Rule):
    name = "inferred-size"
    summary = "Reports an assertion that a size given as a constant tensor is unknown."
    why_safe = (
        "Nothing is changed. TensorFlow 2 works out more values while it builds a graph, so a "
        "size that is computed from a constant may now be known."
    )
    before = after = """\
import tensorflow as tf

from images import pad_to


class PadTest(tf.test.TestCase):
    def test_dynamic_width(self):
        padded = pad_to(tf.ones([2, 2]), [3, tf.constant(4)])
        self.assertEqual([3, None], padded.shape.as_list())
"""

    def apply(self, file: File) -> Iterator[Finding]:
        if not file.module.attributes("as_list"):
            return
        for test in file.modes.suite.tests:
            values = file.modes.values(test)
            for call in values.calls:
                is_equality = values.own_method(call).endswith("Equal") and len(call.args) > 1
                if is_equality and (
                    _expects_hidden(values, *call.args[:2])
                    or _expects_hidden(values, *call.args[1::-1])
                ):
                    yield self.finding(
                        call,
                        "this expects a size to be unknown that is given as a `tf.constant`, and "
                        "TensorFlow 2 may infer it; give it through `placeholder_with_default`, "
                        "or expect the number",
                    )


def _expects_hidden(values: Values, actual: ast.expr, expected: ast.expr) -> bool:
    """Whether `actual` is the shape of `f(sizes)`, and None is expected for a constant size."""
    module = values.module
    wanted = getattr(module.value_of(expected), "elts", [])
    tensor = module.value_of(actual)
    for name in (("as_list",), ("shape", "get_shape")):
        tensor = tensor.func if isinstance(tensor, ast.Call) else tensor
        if not isinstance(tensor, ast.Attribute) or tensor.attr not in name:
            return False
        tensor = module.value_of(tensor.value)
    if not isinstance(tensor, ast.Call):
        return False
    arguments = [*tensor.args, *(word.value for word in tensor.keywords)]
    return any(
        getattr(want, "value", 0) is None
        and values.tensorflow_name(module.value_of(size)) == "constant"
        for argument in arguments
        if len(sizes := getattr(module.value_of(argument), "elts", [])) == len(wanted)
        for size, want in zip(sizes, wanted, strict=True)
    )
