"""Makes the installed TensorFlow 2 stand in for 1.15, in the process that runs the originals.

It does not use the codemod's tables: a wrong entry there must not be confirmed here.
"""

from __future__ import annotations

import collections
import collections.abc
import contextlib
import importlib
import inspect
import sys
import unittest
from types import ModuleType
from typing import Any

import numpy as np
import tensorflow
from tensorflow.python.framework import test_util

from ..basics.hooks import Function, around
from .contrib import contrib

_PRIVATE = "tensorflow.python."
# Private modules that were split up, and the modules that their names went to.
_SPLIT = {
    "framework.ops": "framework.tensor framework.indexed_slices framework.stack "
    "framework.tensor_conversion framework.tensor_conversion_registry",
    "framework.tensor_spec": "framework.tensor",
    "ops.array_ops": "ops.array_ops_stack",
    "ops.control_flow_ops": "ops.cond ops.while_loop ops.control_flow_assert "
    "ops.control_flow_case ops.control_flow_switch_case",
    "ops.variables": "ops.variable_v1 ops.ref_variable",
    "ops.variable_scope": "ops.variable_v1 ops.resource_variables_toggle",
    "ops.random_ops": "ops.random_crop_ops",
    "ops.nn_impl": "ops.nn_impl_distribute",
    "data.ops.dataset_ops": "data.ops.options data.ops.structured_function data.ops.batch_op "
    "data.ops.from_tensor_slices_op data.ops.map_op data.ops.prefetch_op data.ops.range_op",
}
_UNITTEST_ALIASES = {
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertAlmostEquals": "assertAlmostEqual",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
    "assert_": "assertTrue",
}


def behave_as_tensorflow_1() -> None:
    tensorflow.compat.v1.disable_v2_behavior()
    _restore_private_names()
    _restore_test_case()
    _restore_python_and_numpy_names()
    _replace_root_module()


def _private(name: str) -> Any:
    return importlib.import_module(_PRIVATE + name)


def _replace_root_module() -> None:
    v1 = tensorflow.compat.v1
    root = ModuleType("tensorflow")
    vars(root).update(vars(tensorflow))
    for name, value in list(vars(v1).items()):
        if name.startswith("_") or name == "compat":
            continue
        setattr(root, name, value)
        if type(value) is ModuleType or type(value).__name__ == "TFModuleWrapper":
            sys.modules["tensorflow." + name] = value
    for name in dir(v1):
        if not name.startswith("_") and name not in vars(v1):
            setattr(root, name, getattr(v1, name))
    vars(root).update(__version__="1.15.5", VERSION="1.15.5", contrib=contrib())
    vars(root)["__all__"] = [name for name in dir(v1) if not name.startswith("_")]
    vars(root).update(python=sys.modules["tensorflow.python"])
    sys.modules["tensorflow"] = root


def _restore_private_names() -> None:
    for name, heirs in _SPLIT.items():
        _private(name).__getattr__ = _finder(name, heirs.split())
    for old, new in (("sleep", "testing"), ("optimization", "testing")):
        module = _private("data.experimental.ops." + new)
        sys.modules.setdefault(_PRIVATE + "data.experimental.ops." + old, module)
    distribute = _private("data.experimental.ops.distribute")

    def rebatch(input_dataset: Any, num_replicas: int, use_fallback: bool = True) -> Any:
        return distribute._LegacyRebatchDataset(input_dataset, num_replicas)

    distribute._RebatchDataset = rebatch
    dataset_ops = _private("data.ops.dataset_ops")
    dataset_ops.Dataset = dataset_ops.DatasetV1


def _finder(module: str, heirs: list[str]) -> Function:
    def find(name: str) -> Any:
        for heir in heirs if not name.startswith("__") else ():
            with contextlib.suppress(ImportError, KeyError):
                return vars(_private(heir))[name]
        raise AttributeError(f"module {_PRIVATE + module!r} has no attribute {name!r}")

    return find


def _restore_test_case() -> None:
    for name in ("test_session", "cached_session", "session"):

        @around(test_util.TensorFlowTestCase, name)
        def on_cpu_by_default(original: Function, *args: Any, **kwargs: Any) -> Any:
            if len(args) < 4:  # self, graph, config, use_gpu
                kwargs.setdefault("use_gpu", False)
            return original(*args, **kwargs)


def _restore_python_and_numpy_names() -> None:
    for old, new in _UNITTEST_ALIASES.items():
        if not hasattr(unittest.TestCase, old):
            setattr(unittest.TestCase, old, getattr(unittest.TestCase, new))
    for name in collections.abc.__all__:
        vars(collections).setdefault(name, getattr(collections.abc, name))
    spec = collections.namedtuple("spec", "args varargs keywords defaults")
    vars(inspect).setdefault("getargspec", lambda f: spec(*inspect.getfullargspec(f)[:4]))
    removed = {"float": float, "int": int, "object": object, "str": str, "complex": complex}
    removed_too = {
        "bool": bool,
        "float_": np.float64,
        "string_": np.bytes_,
        "unicode_": np.str_,
        "Inf": np.inf,
        "NaN": np.nan,
        "product": np.prod,
        "alltrue": np.all,
        "asscalar": lambda array: array.item(),
    }
    for name, value in {**removed, **removed_too}.items():
        vars(np).setdefault(name, value)
