"""Tells which expressions are `tf.data` datasets."""

import ast
import re

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.knowledge.effects import public_name

_TRANSFORMATIONS = frozenset(
    {"map", "batch", "padded_batch", "repeat", "shuffle", "prefetch", "take", "skip", "filter"}
    | {"flat_map", "interleave", "apply", "cache", "shard", "window", "unbatch", "concatenate"}
    | {"with_options", "enumerate"}
)
_SOURCE = re.compile(r"(contrib\.)?data\.([\w.]*Dataset|experimental\.(\w+_datasets?|Counter))")
_ITERATOR = re.compile(r"Iterator|make_\w+_iterator")
_NAMED_SO = re.compile(r"(?i)(data_?set|(^|_)ds)\d*$")


def is_dataset(module: Module, node: ast.expr) -> bool | None:
    """True or False where the code shows it, None where it does not."""
    node = module.value_of(node)
    if isinstance(node, ast.Name):
        values = [module.assigned_value(binding) for binding in module.flow.reaching(node)]
        shown = {_is_made_as_dataset(module, value) for value in values if value}
        return True if True in shown or _NAMED_SO.search(node.id) else None
    if isinstance(node, ast.Attribute):
        if isinstance(node.value, ast.Name) and node.value.id == "self":
            stores = [a for a in module.attributes(node.attr) if isinstance(a.ctx, ast.Store)]
            values = [module.assigned_value(store) for store in stores]
            if any(value and _is_made_as_dataset(module, value) for value in values):
                return True
        return True if _NAMED_SO.search(node.attr) else None
    return _is_made_as_dataset(module, node)


def _is_made_as_dataset(module: Module, node: ast.expr) -> bool | None:
    if not isinstance(node, ast.Call):
        return None
    name = public_name(callee_name(module, node))
    method = getattr(node.func, "attr", "")
    if _ITERATOR.search(name or method):
        return False
    if name is not None:
        return bool(_SOURCE.match(name))
    if method in _TRANSFORMATIONS and module.tensorflow_references:
        return True
    return True if _NAMED_SO.search(method or getattr(node.func, "id", "")) else None
