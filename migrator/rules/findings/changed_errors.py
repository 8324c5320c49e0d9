"""Reports expectations of errors that TensorFlow 2 raises in another way, or no longer raises."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.arrays.lists import has_uneven_rows
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.knowledge import store
from migrator.model.results import Finding
from migrator.rules.base import File, Rule

_EXPECTING = (
    "assertRaises",
    "assertRaisesRegex",
    "assertRaisesRegexp",
    "assertRaisesWithPredicateMatch",
    "raises",
)
_NOW_UNIMPLEMENTED = re.compile(r"(strides|dilations) in the batch and depth")
_RAGGED_MESSAGE = "setting an array element with a sequence"
_CONVERTERS = ("constant", "convert_to_tensor", "make_tensor_proto")
_VARIABLES = ("Variable", "VariableV1", "ResourceVariable", "get_variable")


class ChangedErrors(Rule):
    name = "changed-errors"
    summary = "Reports an expected error that has another class now, or is no longer raised."
    why_safe = "Nothing is changed. Only a person can tell whether the test still has a purpose."
    before = after = """\
import tensorflow as tf


class VariableTest(tf.test.TestCase):
    def test_is_no_sequence(self):
        with self.assertRaisesRegex(TypeError, "not iterable"):
            for _ in tf.Variable([1.0, 2.0]):
                pass
"""

    def apply(self, file: File) -> Iterator[Finding]:
        module = file.module
        for call, _ in module.method_calls(*_EXPECTING):
            item = module.parent(call)
            block = module.parent(item) if isinstance(item, ast.withitem) else None
            if isinstance(block, ast.With) and call.args:
                for kind, message in dict(_changes(module, call, block)).items():
                    yield self.finding(call, message, kind)


def _changes(module: Module, call: ast.Call, block: ast.With) -> Iterator[tuple[str, str]]:
    error = module.value_of(call.args[0])
    name = getattr(error, "attr", None) or getattr(error, "id", "")
    texts = [getattr(module.value_of(argument), "value", None) for argument in call.args[1:2]]
    pattern = next((text for text in texts if isinstance(text, str)), "")
    if name == "InvalidArgumentError" and _NOW_UNIMPLEMENTED.search(pattern):
        yield "unimplemented", "TensorFlow 2 raises `UnimplementedError` for this; expect that"
    may_be_type_error = name == "TypeError" or not name.endswith(("Error", "Exception"))
    for node in module.walk(block):
        function = _function_called(module, node)
        if isinstance(node, ast.For | ast.comprehension) and may_be_type_error:
            if _function_called(module, module.value_of(node.iter)) in _VARIABLES:
                advice = "eagerly it raises nothing, and in a graph the error has other words"
                yield "iterable-variable", f"a variable can be iterated over now: {advice}"
        elif not isinstance(node, ast.Call):
            continue
        elif function == "one_hot" and may_be_type_error and _may_pass(node, "dtype", 5):
            change = "`one_hot` now casts a NumPy `on_value` or `off_value` to `dtype`"
            yield "cast-values", f"{change}; to provoke the `TypeError`, pass a tensor"
        elif (
            function in _CONVERTERS and pattern not in _RAGGED_MESSAGE and _is_ragged(module, node)
        ):
            advice = f'in a graph the message is now "{_RAGGED_MESSAGE}"'
            yield "ragged-value", f"NumPy refuses these rows before TensorFlow does: {advice}"


def _is_ragged(module: Module, call: ast.Call) -> bool:
    return any(has_uneven_rows(module, value) for value in call.args[:1])


def _function_called(module: Module, node: ast.AST) -> str:
    name = callee_name(module, node) if isinstance(node, ast.Call) else ""
    return name.rpartition(".")[2] if name.startswith(store.ROOT) else ""


def _may_pass(call: ast.Call, keyword: str, position: int) -> bool:
    return len(call.args) > position or any(word.arg in (keyword, None) for word in call.keywords)
