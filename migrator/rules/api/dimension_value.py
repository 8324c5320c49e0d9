"""`shape[i].value`: an entry of a TensorFlow 2 shape is a plain number."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.edits import Symbol, replace

_SHAPE_METHODS = {
    *("get_shape", "TensorShape", "as_shape", "concatenate", "merge_with"),
    *("with_rank", "with_rank_at_least", "with_rank_at_most"),
}
_PATIENCE = 8  # Assignments followed from a use, which also ends cycles.


class DimensionValue(Rule):
    name = "dimension-value"
    summary = "Reads the size of a shape's entry with tf.compat.dimension_value."
    why_safe = (
        "That function unwraps the Dimension of a version 1 shape and passes on the number or "
        "None of a version 2 shape, so the code works with either."
    )
    mechanical = True
    before = """\
import tensorflow as tf


def depth(images):
    return images.get_shape()[-1].value
"""
    after = """\
import tensorflow as tf


def depth(images):
    return tf.compat.dimension_value(images.get_shape()[-1])
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not _is_ours(module):
            return
        for node in module.attributes("value"):
            is_read = isinstance(node.ctx, ast.Load) and not module.call_of(node)
            if is_read and _is_entry(module, node.value, _PATIENCE):
                start, end = source.span(node)
                # Everything before the dot, so that brackets and comments are kept.
                dot = source.text.rindex(".", start, end)
                inner = source.span(node.value)
                if "#" in source.text[start : inner.start] + source.text[inner.end : dot]:
                    inner = inner._replace(start=start, end=dot)
                function = Symbol("tensorflow", "compat.dimension_value", node, same_in_v1=True)
                yield Rewrite.of(replace(source, node, function, "(", inner, ")"))


def _is_ours(module: Module) -> bool:
    """Without TensorFlow in the file, only `get_shape()` tells its shapes from other things."""
    return bool(module.tensorflow_references or module.attributes("get_shape"))


def _is_entry(module: Module, node: ast.expr, patience: int) -> bool:
    if not patience:
        return False
    match node:
        case ast.Subscript(value=shape, slice=index):
            return not isinstance(index, ast.Slice) and _is_shape(module, shape, patience)
        case ast.BinOp(left=left, right=right):
            return any(_is_entry(module, side, patience - 1) for side in (left, right))
        case ast.Name():
            bindings = module.flow.reaching(node)
            return bool(bindings) and all(_binds_entry(module, b, patience - 1) for b in bindings)
    return False


def _binds_entry(module: Module, binding: ast.AST, patience: int) -> bool:
    if value := module.assigned_value(binding):
        return _is_entry(module, value, patience)
    parent = module.parent(binding)
    if isinstance(parent, ast.For | ast.comprehension):
        return _is_shape(module, parent.iter, patience)
    unpacked = module.assigned_value(parent) if isinstance(parent, ast.Tuple | ast.List) else None
    return unpacked is not None and _is_shape(module, unpacked, patience)


def _is_shape(module: Module, node: ast.expr, patience: int) -> bool:
    match node:
        case ast.Attribute(attr=name):
            return name.endswith("shape")
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name in _SHAPE_METHODS
        case ast.Subscript(value=whole, slice=ast.Slice()):
            return _is_shape(module, whole, patience)
        case ast.Name(id=name) if patience:
            value = module.value_of(node)
            if value is node or isinstance(value, ast.Name):
                return name.endswith("shape")
            return _is_shape(module, value, patience - 1)
    return False
