"""Guesses arguments that a function accepts, from the names of its parameters."""

from __future__ import annotations

import inspect
import itertools
import re
from collections.abc import Iterator
from typing import Any

import tensorflow as tf

_MOST_ATTEMPTS = 60
_FLOAT, _INT, _LONG = "tensor(tf.float32)", "tensor(tf.int32)", "tensor(tf.int64)"
_TEXT, _BOOL = "tensor(tf.string, [2])", "tensor(tf.bool, [2])"
_SPARSE = ["sparse(tf.float32)", "sparse(tf.int64)"]
_ANY = [_FLOAT, "shaped(2, 2)", _LONG, _TEXT, "shaped(2, 4, 4, 3)", "ragged()", *_SPARSE]
_ANY += ["tensor(tf.complex64)", "2", _BOOL, "[shaped(2, 2)] * 2", "shaped(2, 4, 3)", "shaped(2)"]
# The first pattern that matches a whole parameter name gives the expressions to try for it.
_BY_NAME = {
    r"sp_inputs": ["[sparse(tf.int64)] * 2"],
    r"sp_weights": ["None"],
    r"sp_\w+|sparse_(ids|tensor|input)|hypothesis|truth": _SPARSE,
    r"rt_\w+|ragged_\w+": ["ragged()"],
    r"\w*datasets": ["[dataset()] * 2"],
    r"\w*dataset": ["dataset()"],
    r"predicate": ["lambda x: x > 0"],
    r"(map|key|reduce|scan)_func": ["lambda *a: a[-1]", "lambda *a: a"],
    r"\w*dtype|\w*type|Tout": ["tf.float32", "tf.int32"],
    r"padding": ["'SAME'"],
    r"pooling_type": ["'MAX'"],
    r"equation": ["'ij->ji'"],
    r"\w*encoding": ["'UTF-8'"],
    r"pattern|rewrite|template|msg|message": ["'a'"],
    r"features": [_FLOAT, "{'a': tf.FixedLenFeature([], tf.int64)}"],
    r"serialized|filenames|records|contents|\w*bytes|source": [_TEXT, "tensor(tf.string, [])"],
    r"record_defaults": ["[[0]]"],
    r"pylist": ["[[1], [1, 2]]"],
    r"condition|mask|pred": [_BOOL],
    r"strides?|ksizes?|sizes|rates?|dilations": ["[1] * 4", "1", "[1] * 5", "0.5"],
    r"axis|axes|\w*_(dim|axis)|dim": ["0", "[0]", "1"],
    r"paddings|crops": ["[[0, 0]] * 2"],
    r"\w*shape|dims|multiples|begin|size|seed": ["[2, 2]", _INT, "2", _LONG],
    r"(nested|flat)_(row|value)_\w+": ["[tensor(tf.int64, [2])]"],
    r"\w*(indices|ids|splits|lengths?|starts|limits)|perm|arr": [_LONG, _INT, "2", "[0, 1]"],
    r"labels|targets|true_classes": [_FLOAT, _LONG, "sparse(tf.int32)"],
    r"num_\w+|\w+_(size|height|width|bins|quality|max|buckets)|depth|[kn]|num|count": ["2"],
    r"frame_step|pos|len|nbins|maxlen": ["1"],
    r"\w*(delta|factor|fraction|epsilon|gamma|prob|norm|val)|lower|scalar": ["0.5", _FLOAT],
    r"upper": ["1.0"],
    r"unique": ["True"],
    r"name": ["None"],
    r"images?|img\d": ["shaped(2, 4, 4, 3)", "shaped(4, 4, 3)", "shaped(4, 4, 1)"],
    r"\w*filters?": [_FLOAT, "shaped(1, 1, 1, 3, 3)", "shaped(1, 1, 3, 3)", "shaped(1, 3, 3)"],
}
# Parameters that have a default only because they can be given under another name.
_NEEDED = re.compile(
    r"labels|logits|pos_weight|strides?|padding|paddings|block_size|keep_prob|output_shape"
    r"|out_type|sp_input|num_split|axis|seq_axis|input_bytes|filter_sizes|out_backprop"
)


def _tensor(dtype: Any, shape: Any = None) -> Any:
    return tf.placeholder(dtype, shape)


_MAKERS = {
    "tf": tf,
    "tensor": _tensor,
    "shaped": lambda *shape: _tensor(tf.float32, shape),
    "sparse": lambda dtype: tf.SparseTensor(_tensor(tf.int64), _tensor(dtype), [2, 2]),
    "ragged": lambda: tf.RaggedTensor.from_row_splits(
        _tensor(tf.int32, [None]), _tensor(tf.int64, [None]), validate=False
    ),
    "dataset": lambda: tf.data.Dataset.range(2),
}


class Arguments:
    """Makes each value once, in the default graph."""

    def __init__(self) -> None:
        self._made: dict[str, Any] = {}

    def value(self, expression: str) -> Any:
        if expression not in self._made:
            self._made[expression] = eval(expression, dict(_MAKERS))
        made = self._made[expression]
        return list(made) if isinstance(made, list) else made

    def attempts(self, function: Any) -> Iterator[tuple[list[Any], dict[str, Any]]]:
        parameters = inspect.signature(function).parameters.values()
        named = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
        required = [each.name for each in named if each.default is each.empty]
        optional = [each.name for each in named if each.default is None]
        needed = list(filter(_NEEDED.fullmatch, optional))
        if required[:1] == ["self"]:
            return
        if any(each.kind is each.VAR_POSITIONAL for each in parameters):
            for extra in ("2", "shaped(2, 2)"):
                for chosen in _choices(required):
                    yield [self.value(each) for each in (*chosen, extra)], {}
        wider = [required + needed]
        wider += [[each.name for each in named[:count]] for count in range(len(required) + 1, 6)]
        plans = [required] + [names for names in wider if len(names) > len(required)]
        streams = [zip(itertools.repeat(names), _choices(names)) for names in plans]
        for round_ in itertools.zip_longest(*streams):
            for names, chosen in filter(None, round_):
                yield [], {name: self.value(chosen[at]) for at, name in enumerate(names)}


def _choices(names: list[str]) -> list[tuple[str, ...]]:
    """The likeliest first: all tensors of one kind, then the mixed ones."""
    pools = [
        next((pool for pattern, pool in _BY_NAME.items() if re.fullmatch(pattern, name)), _ANY)
        for name in names
    ]
    alike = [
        tuple(pool[kind if pool is _ANY else min(other, len(pool) - 1)] for pool in pools)
        for other in range(4)
        for kind in range(len(_ANY))
    ]
    mixed = itertools.product(*(pool[:7] for pool in pools[::-1]))
    both = [*alike, *(each[::-1] for each in itertools.islice(mixed, _MOST_ATTEMPTS))]
    return list(dict.fromkeys(both))[:_MOST_ATTEMPTS]
