"""Replaces the methods and properties that the TensorFlow 2 `Dataset` class lacks."""

import ast
from collections.abc import Iterator

from migrator.analysis.flow.datasets import is_dataset
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Edit, Symbol
from migrator.source.reshapes import PassReceiver, reshape
from migrator.source.source import Span
from migrator.source.statements import comments_in

_DATASET_OPS = "tensorflow.python.data.ops.dataset_ops"
_MAKERS = ("make_one_shot_iterator", "make_initializable_iterator")
_PROPERTIES = ("output_types", "output_shapes", "output_classes")


class DatasetMethods(Rule):
    name = "dataset-methods"
    summary = "`ds.make_one_shot_iterator()`, `ds.output_types` and their kin become functions."
    why_safe = "The functions do what the methods did, for datasets of either version."
    mechanical = True
    order = 30
    before = """\
import tensorflow as tf


def first(dataset):
    return dataset.batch(2).make_one_shot_iterator().get_next()
"""
    after = """\
import tensorflow as tf


def first(dataset):
    return tf.compat.v1.data.make_one_shot_iterator(dataset.batch(2)).get_next()
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        defined = {function.name for function in module.nodes(ast.FunctionDef)}
        for node in module.attributes(*_MAKERS, *_PROPERTIES):
            owner = node.value
            is_self = getattr(owner, "id", "") in ("self", "cls") or "super(" in ast.unparse(owner)
            if module.resolve(node) or is_self or not isinstance(node.ctx, ast.Load):
                continue
            shown = is_dataset(module, owner)
            if shown is False or (shown is None and node.attr in defined):
                continue
            if node.attr in _MAKERS:
                if not file.modes.is_converted(node):
                    yield self._maker(file, node)
            elif shown:
                name = f"get_legacy_{node.attr}" if _is_private(file) else f"get_{node.attr}"
                function = _helper(file, name, node)
                yield Rewrite.of(reshape(file.source, node, PassReceiver(), function))
            elif module.tensorflow_references and not _is_iterator(file, owner):
                if file.source.mentions("bound_nodes") and not file.source.mentions("Dataset"):
                    continue  # The nodes between layers of Keras have `output_shapes` too.
                advice = f"if this is a dataset, call `tf.compat.v1.data.get_{node.attr}` on it"
                yield self.finding(node, f"datasets no longer have `{node.attr}`; {advice}")

    def _maker(self, file: File, node: ast.Attribute) -> Rewrite | Finding:
        call, source = file.module.call_of(node), file.source
        if call is None:
            advice = f"call `tf.compat.v1.data.{node.attr}(dataset)` in its place"
            return self.finding(node, f"datasets no longer have `{node.attr}`; {advice}")
        function = _helper(file, node.attr, node)
        goal, spare = PassReceiver(), _spare_brackets(file, call)
        if spare and node.value.lineno != node.value.end_lineno:
            # A chain that hangs from the brackets keeps its lines, and hangs from the call's.
            start = source.span(call).start
            hangs = not source.text[source.line_start(start) : start].strip()
            if hangs and not comments_in(source, source.span(call)):
                goal = PassReceiver(source.indent_at(start), source.newline_at(start))
            else:
                spare = []
        return Rewrite.of(reshape(source, call, goal, function), *spare)


def _spare_brackets(file: File, call: ast.Call) -> list[Edit]:
    """Takes away brackets around an assigned call, whose own will hold its line breaks."""
    source, statement = file.source, file.module.parent(call)
    if not isinstance(statement, ast.Assign) or statement.value is not call:
        return []
    start, end = source.span(call)
    before = source.text[source.span(statement.targets[-1]).end : start]
    after = Span(end, source.span(statement).end)
    if "".join(before.split()) != "=(" or source.text[after.start : after.end].strip() != ")":
        return []
    return [Edit(Span(start - len(before) + before.index("("), start), []), Edit(after, [])]


def _is_iterator(file: File, node: ast.expr) -> bool:
    return "iter" in file.source.code(node).lower()


def _is_private(file: File) -> bool:
    module = file.module
    return any(module.imported(a).startswith("tensorflow.python.") for a in module.nodes(ast.alias))


def _helper(file: File, name: str, at: ast.AST) -> Symbol:
    if _is_private(file):
        return Symbol(_DATASET_OPS, name, at)
    return Symbol("tensorflow", f"compat.v1.data.{name}", at)
