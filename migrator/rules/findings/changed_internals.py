"""Reports uses of TensorFlow's internals that still resolve, and no longer do the same."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name, makers_of
from migrator.knowledge import store
from migrator.model import Finding
from migrator.rules.base import File, Rule

_COUNTS_OBJECTS = "assert_no_new_pyobjects_executing_eagerly"
_DEFUNS = ("python.eager.function.defun", "contrib.eager.defun", "contrib.eager.python.tfe.defun")
_LAST_YEAR_OF_1 = 2019
_LONG_FLOAT = re.compile(r"\d\.\d{7}")


class ChangedInternals(Rule):
    name = "changed-internals"
    summary = "Reports internals that still resolve and act otherwise, such as defun and old dates."
    why_safe = "Nothing is changed. What such a test was about is gone, so a person has to decide."
    before = after = """\
import tensorflow as tf


@tf.contrib.eager.defun
def count():
    return tf.Variable(0.0) + 1
"""

    def apply(self, file: File) -> Iterator[Finding]:
        module = file.module
        for check, _ in module.method_calls("assertProtoEquals"):
            if any(_has_long_float(module, argument) for argument in check.args[:1]):
                cause = "TensorFlow 2.22 cannot round a message's floats under protobuf 7"
                advice = "install protobuf 6, or expect the exact numbers"
                yield self.finding(check, f"{cause}: {advice}", "rounded-proto")
        for read in module.attributes("device") if module.tensorflow_references else ():
            match read.value:
                case ast.Call(ast.Attribute(attr="value"), [], []):
                    cause = "a resource variable's value() is no longer placed on its device"
                    yield self.finding(read, f"{cause}: ask read_value()", "value-device")
        for method in module.attributes("to_proto", "from_proto"):
            if _is_hparams(module, method.value):
                advice = "use to_json and parse_json"
                message = f"the protocol buffer of HParams left with tf.contrib: {advice}"
                yield self.finding(method, message, "hparams-proto")
        for reference in module.tensorflow_references:
            name, node = reference.dotted.removeprefix(store.ROOT), reference.node
            call = module.call_of(node)
            function = module.parent(call or node)
            if name.endswith(_COUNTS_OBJECTS) and isinstance(function, ast.FunctionDef):
                advice = "it fails under pytest on Python 3.11 and later, so run this with unittest"
                yield self.finding(function, f"{_COUNTS_OBJECTS}: {advice}", "leak-check")
            elif name in _DEFUNS and isinstance(function, ast.FunctionDef):
                for maker in _new_variables(module, function):
                    advice = "make the variable outside, or only on the first call"
                    message = f"tf.function, unlike defun, refuses a new variable: {advice}"
                    yield self.finding(maker, message, "variable-in-defun")
            elif call and name.endswith(("make_template", "make_template_internal")):
                if any(_is_set(word, "create_graph_function_") for word in call.keywords):
                    advice = "tf.function traces it twice and finds its variables taken; drop that"
                    message = f"a template with create_graph_function_ has changed: {advice}"
                    yield self.finding(call, message, "template-function")
            elif call and name.endswith(".forward_compatibility_horizon") and _is_old(call):
                advice = "the ops of before that date are gone, so delete what only tests them"
                message = f"forward_compatibility_horizon has no effect here: {advice}"
                yield self.finding(call, message, "old-horizon")


def _is_hparams(module: Module, node: ast.expr) -> bool:
    names = {*makers_of(module, node), ast.unparse(node)}
    return any(name.lower().endswith("hparams") for name in names)


def _new_variables(module: Module, function: ast.FunctionDef) -> Iterator[ast.Call]:
    """Those that every call makes; one under an `if` may be made only once."""
    for call in module.walk(function):
        name = callee_name(module, call) if isinstance(call, ast.Call) else ""
        if isinstance(call, ast.Call) and name.startswith(store.ROOT):
            is_variable = name.endswith((".Variable", ".VariableV1", ".ResourceVariable"))
            around = (each for each in module.ancestors(call) if isinstance(each, ast.stmt))
            branches = [each for each in around if isinstance(each, ast.If)]
            if is_variable and all(each.lineno < function.lineno for each in branches):
                yield call


def _has_long_float(module: Module, expected: ast.expr) -> bool:
    """The comparison rounds to seven places only where the messages differ."""
    text = getattr(module.value_of(expected), "value", None)
    return isinstance(text, str) and bool(_LONG_FLOAT.search(text))


def _is_set(word: ast.keyword, name: str) -> bool:
    return word.arg == name and ast.unparse(word.value) != "False"


def _is_old(call: ast.Call) -> bool:
    match call.args:
        case [ast.Constant(int(year)), *_]:
            return year < _LAST_YEAR_OF_1
    return False
