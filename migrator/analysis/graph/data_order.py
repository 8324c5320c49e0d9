"""Finds the seeded shuffles of `tf.data`, whose order a program can rely on."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.flow.datasets import is_dataset
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name, makers_of

# The position and keyword of the seed.
_SEEDS = {
    "shuffle": (1, "seed"),
    "list_files": (2, "seed"),
    "shuffle_and_repeat": (2, "seed"),
    "make_csv_dataset": (13, "shuffle_seed"),
    "make_batched_features_dataset": (9, "shuffle_seed"),
}
# TensorFlow 1 dropped these steps before it fused a shuffle with the repeat behind it.
_IDLE = {"skip": "0", "take": "-1", "repeat": "1", "prefetch": "0"}
_IN_MEMORY = re.compile(r"tensorflow\..*\bDataset(V[12])?\.(from_tensor_slices|range)")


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
    return any(repeats_of(module, call) for call in seeded_shuffles(module))


def repeats_of(module: Module, shuffle: ast.Call) -> list[ast.Call | None]:
    """The calls that repeat what `shuffle` gives, and None where that goes out of sight."""
    name = callee_name(module, shuffle).rpartition(".")[2]
    if name == "shuffle_and_repeat":
        match module.parent(shuffle):
            case ast.Call(ast.Attribute(attr="apply")) as applied:
                return [applied]
        return [shuffle]
    if name.startswith("make_"):
        return [] if _is_given(shuffle, "num_epochs", "1") else [shuffle]
    return list(_repeats(module, shuffle, set()))


def is_of_a_dataset(module: Module, shuffle: ast.Call) -> bool:
    """Whether it evidently is TensorFlow's, and not some other method of that name."""
    receiver = getattr(shuffle.func, "value", shuffle.func)
    has_seed = any(word.arg == "seed" for word in shuffle.keywords)
    return bool(module.resolve(shuffle.func) or has_seed or is_dataset(module, receiver))


def shuffles_memory(module: Module, shuffle: ast.Call) -> bool:
    """Whether what is shuffled is evidently a range or the rows of tensors."""
    if callee_name(module, shuffle).endswith(".list_files"):
        return True
    match module.parent(shuffle) if module.resolve(shuffle.func) else shuffle:
        case ast.Call(ast.Attribute(source, "shuffle" | "apply")):
            return all(map(_IN_MEMORY.fullmatch, makers_of(module, source)))
    return False


def _repeats(module: Module, value: ast.expr, seen: set[ast.expr]) -> Iterator[ast.Call | None]:
    if value in seen:
        return
    seen.add(value)
    match module.parent(value):
        case ast.Attribute(attr=name) as method:
            call = module.call_of(method)
            given = [*call.args, *(word.value for word in call.keywords)] if call else []
            amount = [ast.unparse(module.value_of(each)) for each in given]
            if call and (name == "with_options" or amount == [_IDLE.get(name)]):
                yield from _repeats(module, call, seen)
            elif name == "repeat":
                yield call
        case ast.Assign([ast.Name(name) as target]):
            loads = (use for use in module.names(name) if isinstance(use.ctx, ast.Load))
            uses = [use for use in loads if target in module.flow.reaching(use)]
            yield from [] if uses else [None]  # Another file may import it.
            for use in uses:
                yield from _repeats(module, use, seen)
        case ast.IfExp() as choice:
            yield from _repeats(module, choice, seen)
        case ast.Call() as call if callee_name(module, call).startswith("tensorflow."):
            return
        case ast.For() | ast.comprehension() | ast.Expr():
            return
        case _:
            yield None


def _may_be_given(call: ast.Call, position: int, keyword: str) -> bool:
    values = [word.value for word in call.keywords if word.arg in (keyword, None)]
    values += call.args[position : position + 1]
    values += [argument for argument in call.args if isinstance(argument, ast.Starred)]
    return any(ast.unparse(value) != "None" for value in values)


def _keeps_first_order(call: ast.Call, name: str) -> bool:
    if name != "shuffle":
        return _is_given(call, "shuffle", "False")
    is_third = any(ast.unparse(value) == "False" for value in call.args[2:3])
    return is_third or _is_given(call, "reshuffle_each_iteration", "False")


def _is_given(call: ast.Call, keyword: str, code: str) -> bool:
    return any(word.arg == keyword and ast.unparse(word.value) == code for word in call.keywords)
