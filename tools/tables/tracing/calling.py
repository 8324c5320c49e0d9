"""Calls a function in a fresh graph, which is never run, and notes what that left behind."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from .arguments import Arguments

_TENSORS = (tf.Tensor, tf.SparseTensor, tf.RaggedTensor, tf.IndexedSlices)
# Where a graph notes its own branches and loops.
_BOOKKEEPING = {"cond_context", "while_context", ("__variable_store",), ("__varscope",)}


def trace(function: Any) -> set[str]:
    """Facts about the first call that succeeds; none if no call does."""
    with tf.Graph().as_default() as graph:
        arguments = Arguments()
        for positional, named in arguments.attempts(function):
            before = graph.version
            try:
                result = function(*positional, **named)
                if getattr(result, "__name__", "") == "_apply_fn":
                    result = result(arguments.value("dataset()"))
            except Exception:
                continue
            facts = {"built:" + op.type for op in graph.get_operations() if op._id > before}
            keys = set(graph.get_all_collection_keys()) - _BOOKKEEPING
            facts |= {"collected:" + key for key in keys if graph.get_collection(key)}
            return facts | {"returns:" + _kind(result)}
    return set()


def _kind(result: Any) -> str:
    if isinstance(result, tf.compat.v2.data.Dataset):
        return "dataset"
    leaves = [leaf for leaf in tf.nest.flatten(result) if leaf is not None]
    return "tensors" if leaves and all(isinstance(leaf, _TENSORS) for leaf in leaves) else "other"
