"""Tells which expressions are `tf.data` datasets."""

import ast
import re

from migrator.analysis.flow.origins import Supplier, Suppliers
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
    if (is_made := _is_made_as_dataset(module, node)) is not None:
        return is_made
    origins = (each.node for each in Suppliers().of(Supplier(module, node)) if not each.path)
    name = getattr(node, "id", "") or getattr(node, "attr", "")
    if _NAMED_SO.search(name) or any(_is_made_as_dataset(module, each) for each in origins):
        return True
    return None


def _is_made_as_dataset(module: Module, node: ast.AST) -> bool | None:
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
