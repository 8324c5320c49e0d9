"""Methods and attributes of TensorFlow objects that were renamed or removed.

The type of a receiver is seldom known, so only names that nothing else would use are listed.
"""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.knowledge.overrides.members import (
    AUTOTUNE_OPTIONS,
    REMOVED_MEMBERS,
    RENAMED_KEYWORDS,
    RENAMED_MEMBERS,
)
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.edits import Edit, rename_attribute, replace
from migrator.source.source import Span

_RESOURCE_VARIABLES = re.compile(r"use_resource|ResourceVariable|enable_resource_var|\bkeras\b")
_NEW_VARIABLE = ("tensorflow.python.ops.variables.Variable", "tensorflow.compat.v2.Variable")
_KERAS_LAYERS = ("tensorflow.keras.layers.", "tensorflow.python.keras.layers.")


class ChangedMethods(Rule):
    name = "changed-methods"
    summary = "Renames methods, their keywords and tf.data options, and reports removed ones."
    why_safe = "The new name does the same. A name that the file defines itself is kept."
    before = """\
import tensorflow as tf

options = tf.data.Options()
options.experimental_autotune = False
"""
    after = """\
import tensorflow as tf

options = tf.data.Options()
options.autotune.enabled = False
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, source = file.module, file.source
        if not module.tensorflow_references:
            return
        own = {function.name for function in module.nodes(ast.FunctionDef)}
        for node in module.attributes(*RENAMED_MEMBERS.keys() - own):
            if not _is_self(node.value):
                yield Rewrite.of(rename_attribute(source, node, RENAMED_MEMBERS[node.attr]))
        for node in module.attributes(*AUTOTUNE_OPTIONS):
            if isinstance(node.value, ast.Attribute) and _is_optimization(module, node.value):
                start = source.span(node.value).end - len(node.value.attr)
                span = Span(start, source.span(node).end)
                yield Rewrite.of(Edit(span, [AUTOTUNE_OPTIONS[node.attr]]))
            elif _is_optimization(module, node.value):
                advice = f"set options.{AUTOTUNE_OPTIONS[node.attr]} on the tf.data.Options"
                yield self.finding(
                    node,
                    f"{node.attr} is no optimization option now: {advice}",
                    "optimization-option",
                )
        for node in module.attributes(*REMOVED_MEMBERS.keys() - own):
            if not _is_self(node.value) and not _is_project_name(module, node):
                advice = REMOVED_MEMBERS[node.attr]
                yield self.finding(node, f".{node.attr} is not in TensorFlow 2: {advice}")
        for call, method in module.method_calls(*RENAMED_KEYWORDS.keys() - own):
            for word in call.keywords:
                if new := RENAMED_KEYWORDS[method.attr].get(word.arg or ""):
                    start = source.span(word).start
                    yield Rewrite.of(Edit(Span(start, start + len(word.arg or "")), [new]))
        # Reference variables, which a pinned test has by default, still have the method.
        if "initialized_value" not in own and _may_have_resource_variables(module):
            for call, method in module.method_calls("initialized_value"):
                named = helper("initialized_value")
                yield Rewrite.of(replace(source, call, named, "(", source.span(method.value), ")"))
        for call, method in module.method_calls("apply"):
            if "apply" not in own and _is_keras_layer(module, method.value):
                name = Span(source.span(method.value).end, source.span(method).end)
                if source.text[name.start : name.end] == ".apply":
                    yield Rewrite.of(Edit(name, []))
                else:
                    yield self.finding(
                        call, "Keras layers have no .apply now: call the layer", "layer-apply"
                    )


def _may_have_resource_variables(module: Module) -> bool:
    if not module.attributes("initialized_value"):
        return False
    is_named = any(each.dotted in _NEW_VARIABLE for each in module.tensorflow_references)
    return is_named or module.source.mentions(_RESOURCE_VARIABLES)


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"


def _is_project_name(module: Module, node: ast.Attribute) -> bool:
    dotted = module.resolve(node)
    return dotted is not None and not dotted.startswith("tensorflow.")


def _is_optimization(module: Module, node: ast.expr) -> bool:
    value = module.value_of(node)
    if isinstance(value, ast.Call):
        return (module.resolve(value.func) or "").endswith(".OptimizationOptions")
    return isinstance(value, ast.Attribute) and value.attr == "experimental_optimization"


def _is_keras_layer(module: Module, node: ast.expr) -> bool:
    values: list[ast.expr | None] = [module.value_of(node)]
    if isinstance(node, ast.Attribute) and _is_self(node.value):
        stores = [each for each in module.attributes(node.attr) if isinstance(each.ctx, ast.Store)]
        values = [module.assigned_value(store) for store in stores]
    return bool(values) and all(
        isinstance(value, ast.Call) and _is_keras_class(module, value.func) for value in values
    )


def _is_keras_class(module: Module, node: ast.expr) -> bool:
    """Whether `node` is a layer of Keras, or a class of this file made directly from one."""
    bindings = module.flow.reaching(node) if isinstance(node, ast.Name) else []
    bases = [base for cls in bindings if isinstance(cls, ast.ClassDef) for base in cls.bases]
    return any((module.resolve(each) or "").startswith(_KERAS_LAYERS) for each in [node, *bases])
