"""Sorts the ops of the registry by what running one does."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import re
from typing import Any

PURE, DATASET, RANDOM, INNER, STATE = "pure", "dataset", "random", "inner", "state"

# The registry does not mark the ops that read files, talk to other devices or steer the executor.
# None of them is in these libraries, so an op of any other library counts as having state.
_COMPUTING = re.compile(
    r"gen_(array|audio|bitwise|ctc|image|linalg|list|manip|math|nn|parsing|ragged_\w+|set|sparse"
    r"|spectral|stateless_random|string)_ops"
)
_ALSO_COMPUTING = {"DynamicPartition", "DynamicStitch", "ParallelDynamicStitch"}
# Inside a function that returns tensors, these are its own checks, branches and scratch space.
_INNER = re.compile(
    r"Assert|CheckNumerics|NoOp|Switch|Merge|Enter|Exit|LoopCond|NextIteration|TensorArray\w+"
    r"|ParallelConcat"
)
# Not marked either: they are fed, report to a debugger, map a file or write to their input.
_UNMARKED_STATE = re.compile(r"Placeholder|Debug|ImmutableConst|Inplace")
# Datasets that write, wait, count, call Python or depend on a folder or on other workers.
_DATASETS_WITH_STATE = re.compile(
    r"Cache|Snapshot|Stats|Sleep|ThreadPool|Generator|MatchingFiles|Sql|LMDB|AssertNext"
    r"|AutoShard|Rebatch|ChooseFastest|Wrap|Unwrap|FromGraph"
)


class Registry:
    """`wrappers` maps each generated function to its op, and `kinds` each op to its kind."""

    def __init__(self) -> None:
        from tensorflow.python.framework import op_def_registry

        ops = importlib.import_module("tensorflow.python.ops")
        self.wrappers: dict[Any, str] = {}
        libraries = {"Const": "gen_array_ops"}
        for found in pkgutil.iter_modules(ops.__path__):
            if found.name.startswith("gen_"):
                module = importlib.import_module("tensorflow.python.ops." + found.name)
                for function, op in _wrappers(module).items():
                    self.wrappers[function] = op
                    libraries[op] = found.name
        self.kinds = {
            name: _kind(op, libraries.get(name, ""))
            for name, op in op_def_registry.get_registered_ops().items()
        }


def _wrappers(module: Any) -> dict[Any, str]:
    found = {}
    for text in inspect.getsource(module).split("\ndef ")[1:]:
        name = text.partition("(")[0]
        built = re.search(r'_apply_op_helper\(\s*"(\w+)"', text)
        if built:
            found[inspect.unwrap(getattr(module, name))] = built.group(1)
    return found


def _kind(op: Any, library: str) -> str:
    from tensorflow.python.framework import dtypes

    if _INNER.fullmatch(op.name):
        return INNER
    arguments = [*op.input_arg, *op.output_arg]
    if any(each.is_ref or each.type == dtypes.resource.as_datatype_enum for each in arguments):
        return STATE
    # Some ops that draw, such as fractional pooling, are not marked as stateful.
    if "seed2" in {each.name for each in (*op.attr, *op.input_arg)}:
        return RANDOM
    # Most sources of data are marked as stateful, only to keep them from being folded.
    if re.search(r"Dataset(V\d)?$", op.name):
        return STATE if _DATASETS_WITH_STATE.search(op.name) else DATASET
    computes = _COMPUTING.fullmatch(library) or op.name in _ALSO_COMPUTING
    if not computes or op.is_stateful or not op.output_arg or _UNMARKED_STATE.match(op.name):
        return STATE
    return PURE
