"""Tells where `.value` is evidently read off an entry of a static shape."""

import ast

from migrator.analysis.names.module import Module

_SHAPE_METHODS = {
    *("get_shape", "TensorShape", "as_shape", "concatenate", "merge_with"),
    *("with_rank", "with_rank_at_least", "with_rank_at_most"),
}
_PATIENCE = 8  # Assignments followed from a use, which also ends cycles.


def is_dimension_value(module: Module, node: ast.Attribute) -> bool:
    is_read = isinstance(node.ctx, ast.Load) and not module.call_of(node)
    return is_read and _is_ours(module) and _is_entry(module, node.value, _PATIENCE)


def is_listed_dimension(module: Module, node: ast.expr) -> bool:
    """Whether `node` is `shape.dims[i]`, which is a `Dimension` on TensorFlow 2 as well."""
    if not isinstance(node, ast.Subscript) or isinstance(node.slice, ast.Slice):
        return False
    match module.value_of(node.value):
        case ast.Attribute(value=shape, attr="dims"):
            return _is_shape(module, shape, _PATIENCE)
    return False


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
