"""Finds the seeded shuffles of `tf.data`, whose order a program can rely on."""

import ast

from migrator.analysis.names.module import Module
from migrator.analysis.tensors.datasets import is_dataset

# The position and keyword of the seed.
_SEEDS = {
    "shuffle": (1, "seed"),
    "shuffle_and_repeat": (2, "seed"),
    "make_csv_dataset": (13, "shuffle_seed"),
    "make_batched_features_dataset": (9, "shuffle_seed"),
}


def seeded_shuffles(module: Module) -> list[ast.Call]:
    """The calls that may shuffle a dataset anew in each epoch, from a seed of their own."""
    calls = [
        (call, "shuffle")
        for call, method in module.method_calls("shuffle")
        if not module.resolve(method) and is_dataset(module, method.value) is not False
    ]
    for reference in module.tensorflow_references:
        name = reference.dotted.rpartition(".")[2]
        if name != "shuffle" and name in _SEEDS and (call := module.call_of(reference.node)):
            calls.append((call, name))
    return [
        call
        for call, name in calls
        if _may_be_given(call, *_SEEDS[name]) and not _keeps_first_order(call, name)
    ]


def has_fused_shuffle(module: Module) -> bool:
    """Whether `repeat` may come straight after a seeded shuffle: TensorFlow 1 fused the two."""
    return any(
        getattr(module.parent(call), "attr", "repeat") == "repeat" or module.resolve(call.func)
        for call in seeded_shuffles(module)
    )


def _may_be_given(call: ast.Call, position: int, keyword: str) -> bool:
    values = [word.value for word in call.keywords if word.arg in (keyword, None)]
    values += call.args[position : position + 1]
    values += [argument for argument in call.args if isinstance(argument, ast.Starred)]
    return any(ast.unparse(value) != "None" for value in values)


def _keeps_first_order(call: ast.Call, name: str) -> bool:
    values = [word.value for word in call.keywords if word.arg == "reshuffle_each_iteration"]
    values += call.args[2:3] if name == "shuffle" else []
    return any(ast.unparse(value) == "False" for value in values)
