"""The parts of `tf.contrib` that the emulated TensorFlow 1 can offer."""

from __future__ import annotations

import contextlib
import importlib
import importlib.machinery
import sys
from types import ModuleType
from typing import Any

_V1 = "tensorflow.compat.v1"
# Each module of `tf.contrib`, and the modules in which its names are looked up, in order.
_HEIRS = {
    "": "",
    ".data": f"{_V1}.data.experimental {_V1}.data",
    ".eager": f"tensorflow.python.eager.backprop tensorflow.compat.v2 {_V1} {_V1}.train",
    ".framework": f"tf_slim {_V1} {_V1}.train",
    ".framework.nest": "tensorflow.python.util.nest",
    ".layers": "tf_slim.layers tf_slim",
    ".lookup": f"tensorflow.python.ops.lookup_ops {_V1}.lookup",
    ".losses": "tf_slim.losses",
    ".metrics": "tf_slim.metrics",
    ".rnn": f"{_V1}.nn.rnn_cell {_V1}.nn",
    ".slim": "tf_slim",
    ".tpu": f"{_V1}.tpu",
}


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        heirs = _HEIRS[self.__name__[len("tensorflow.contrib") :]]
        for heir in heirs.split() if not name.startswith("__") else ():
            with contextlib.suppress(ImportError, AttributeError):
                return getattr(_import(heir), name)
        raise AttributeError(f"the emulated TensorFlow 1 has no {self.__name__}.{name}")


def _import(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:  # Some parts of the public API are attributes only.
        parent, _, last = name.rpartition(".")
        if not parent:
            raise
        return getattr(_import(parent), last)


def contrib() -> ModuleType:
    for suffix in _HEIRS:
        name = "tensorflow.contrib" + suffix
        module = sys.modules[name] = _Module(name)
        module.__spec__ = importlib.machinery.ModuleSpec(name, None, is_package=True)
        module.__path__ = []
        if suffix:
            parent, _, last = name.rpartition(".")
            setattr(sys.modules[parent], last, module)
    return sys.modules["tensorflow.contrib"]
