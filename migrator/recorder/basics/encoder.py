"""Turns any value into one that can be recorded."""

from __future__ import annotations

import dataclasses
import enum
import numbers
import os
import re
import tempfile
from collections import abc, deque
from typing import Any, Callable

import numpy as np
import tensorflow
from tensorflow.python.framework import dtypes, ops, tensor_shape, tensor_util

from ...recording.format import encode
from ...recording.values import Array, Entries, Items, Opaque, Value, array_of, text_bytes
from .hooks import Function, around

NOT_COMPARED = object()
MAX_DEPTH = 24
_OBJECT_DEPTH = 5  # What one object counts for, as objects can refer to each other without end.
_COPIED_ELEMENTS = 4096  # Below this, a copy is cheaper than a view.
# The parts of sparse, sliced and ragged values, by a word in the name of their class.
_COMPOSITES = {
    "SparseTensor": ("indices", "values", "dense_shape"),
    "IndexedSlices": ("values", "indices", "dense_shape"),
    "RaggedTensor": ("values", "row_splits"),
}
_ADDRESSES = re.compile(r"(?<= at )0x[0-9a-f]+|(?<=_temp_)[0-9a-f]{32}")
_COPY = re.compile(r"/migrator-run-copy-\w+")  # In a path beside the tree.
_MADE_UP_LENGTH = 8
_PYTHON_NUMBERS = (bool, int, float, complex)


def components(value: Any) -> list[Any] | None:
    """The parts of a sparse, sliced or ragged value; None for any other."""
    name = type(value).__name__
    parts = _COMPOSITES.get(name[: -len("Value")] if name.endswith("Value") else name)
    return [getattr(value, part) for part in parts] if parts else None


def eager_value(tensor: Any) -> Any:
    """Reads an eager tensor without passing through the hook on `numpy`."""
    return None if tensor.dtype in (dtypes.resource, dtypes.variant) else tensor._numpy()


def known_value(tensor: Any) -> Any:
    """Of an eager tensor or a constant. `tf.get_static_value` would forbid feeding the latter."""
    if isinstance(tensor, ops.EagerTensor):
        return eager_value(tensor)
    if isinstance(tensor, tensorflow.Tensor) and tensor.op.type == "Const":
        return tensor_util.MakeNdarray(tensor.op.get_attr("value"))
    return None


class Encoder:
    def __init__(self, store: Callable[[Array, Any], None], root: str, scratch: str) -> None:
        self._store = store
        self._root = root
        self.failures = 0
        self._temporary = re.compile(re.escape(scratch) + r"[^\s'\"]*")
        self._made_up_names: set[str] = set()
        # Told of each eager tensor, and gives its value.
        self.on_eager_tensor: Callable[[Any], Any] = eager_value

        @around(tempfile._RandomNameSequence, "__next__")  # type: ignore[attr-defined]
        def make_up_name(original: Function, names: Any) -> str:
            name: str = original(names)
            self._made_up_names.add(name)
            return name

    def encode(self, value: Any, evaluated: dict[int, Any] | None = None) -> Value:
        try:
            return self._encode(value, evaluated or {}, 0)
        except Exception:  # Whatever a user's object does when read must not fail the test.
            self.failures += 1
            return Opaque(type(value).__name__)

    def _encode(self, value: Any, evaluated: dict[int, Any], depth: int) -> Value:
        value = evaluated.get(id(value), value)
        if isinstance(value, (np.ndarray, np.generic)):
            return self._array(np.asarray(value), evaluated, depth)
        if type(value) in (list, tuple) and depth < MAX_DEPTH:
            return self._sequence(value, evaluated, depth)
        value = _plain(value)
        if isinstance(value, ops.EagerTensor):
            return self._encode(self.on_eager_tensor(value), evaluated, depth)
        if value is None:
            return None
        if value is NOT_COMPARED:
            return Opaque("")
        if isinstance(value, (str, bytes)):
            return self._text([value], ())
        if isinstance(value, _PYTHON_NUMBERS):
            return self._python_numbers(value) or self._text([str(value)], ())
        if depth >= MAX_DEPTH:
            return Opaque("deeply nested")
        if isinstance(value, abc.Mapping):
            pairs = [
                [self._encode(part, evaluated, depth + 1) for part in pair]
                for pair in value.items()
            ]
            pairs.sort(key=lambda pair: encode(pair[0]))
            return Entries([key for key, _ in pairs], [item for _, item in pairs])
        if type(value).__name__.startswith("RaggedTensor"):
            return self._encode(self._rows(value), evaluated, depth + 1)
        items = components(value) or value
        if isinstance(items, (abc.Set, abc.KeysView)):
            items = in_any_order(items)
        if isinstance(items, (abc.Sequence, abc.ValuesView, deque)):
            return self._sequence(list(items), evaluated, depth)
        state = _state(value)
        if state is None:
            return Opaque(type(value).__name__)
        encoded = self._encode(state, evaluated, depth + _OBJECT_DEPTH)
        assert encoded is not None
        encoded.of_object = True
        return encoded

    def _rows(self, value: Any) -> Any:
        """A ragged value as the nested lists that it stands for."""
        if isinstance(value, ops.EagerTensor):
            return self.on_eager_tensor(value)
        if isinstance(value, np.ndarray):
            return value
        items, splits = self._rows(value.values), self._rows(value.row_splits)
        return [items[start:end] for start, end in zip(splits, splits[1:])]

    def _sequence(self, items: list[Any], evaluated: dict[int, Any], depth: int) -> Value:
        kinds = set(map(type, items))
        if kinds and kinds <= {str, bytes}:
            return self._text(items, (len(items),))
        if len(kinds) == 1 and issubclass(next(iter(kinds)), np.number):
            return self._array(np.array(items), evaluated, depth)
        return (kinds.issubset(_PYTHON_NUMBERS) and self._python_numbers(items)) or Items(
            [self._encode(item, evaluated, depth + 1) for item in items]
        )

    def _python_numbers(self, value: Any) -> Value:
        array = np.array(value)
        if array.dtype.kind == "O":  # Integers wider than 64 bits.
            return None
        return self._array(array, {}, 0)

    def _array(self, array: Any, evaluated: dict[int, Any], depth: int) -> Value:
        if array.dtype.kind in "OSU":
            items = array.ravel().tolist()
            if all(isinstance(item, (str, bytes)) for item in items):
                return self._text(items, array.shape)
            return self._encode(array.tolist(), evaluated, depth + 1) or Opaque("None")
        name = _dtype_name(array.dtype)
        if array.dtype.names and len(array.dtype.names) == 1:  # Quantized.
            name, array = array.dtype.names[0], array[array.dtype.names[0]]
        elif array.dtype.kind not in "biufc" or name.startswith(("bfloat", "float8")):
            array = array.astype(np.float32)
        is_small = array.size < _COPIED_ELEMENTS
        data = array.tobytes() if is_small else np.ravel(array).view(np.uint8).data
        return self._kept(array_of(name, array.dtype.str, array.shape, data), data)

    def _text(self, items: list[Any], shape: tuple[int, ...]) -> Array:
        data = text_bytes([self.clean(item) for item in items])
        return self._kept(array_of("string", "", shape, data), data)

    def _kept(self, array: Array, data: Any) -> Array:
        if array.size:
            self._store(array, data)
        return array

    def clean(self, text: str | bytes) -> str:
        """Masks what differs between any two runs: temporary paths, the tree, and addresses."""
        if isinstance(text, bytes):
            text = text.decode("utf-8", "surrogateescape")
        text = _ADDRESSES.sub("<varies>", self._temporary.sub(self._temporary_path, text))
        return _COPY.sub("", text.replace(self._root, "<tree>"))

    def _temporary_path(self, found: Any) -> str:
        """Keeps what follows the last name that `tempfile` made up, which the test chose."""
        path: str = found[0]
        starts = range(len(path) - _MADE_UP_LENGTH + 1)
        made_up = [i for i in starts if path[i : i + _MADE_UP_LENGTH] in self._made_up_names]
        return "<varies>" + path[made_up[-1] + _MADE_UP_LENGTH :] if made_up else "<varies>"


_DTYPE_NAMES: dict[Any, str] = {}


def _dtype_name(dtype: Any) -> str:
    if dtype not in _DTYPE_NAMES:  # NumPy works the name out in Python each time.
        _DTYPE_NAMES[dtype] = dtype.name
    return _DTYPE_NAMES[dtype]


def in_any_order(items: Any) -> list[Any]:
    try:
        return sorted(items)
    except Exception:
        return sorted(items, key=repr)


def _plain(value: Any) -> Any:
    """Replaces TensorFlow's and NumPy's descriptive objects by what they describe."""
    if isinstance(value, (str, bytes, *_PYTHON_NUMBERS)):
        return value
    if type(value).__name__ == "_Call":  # Every attribute of a `mock.call` is another call.
        return tuple(value)[-2:]
    if type(value).__name__ == "_ANY":
        return "mock.ANY"
    if isinstance(value, (enum.Enum, os.PathLike)):
        return str(value)
    if isinstance(value, tensor_shape.Dimension):
        return value.value
    if isinstance(value, tensor_shape.TensorShape):
        return None if value.ndims is None else value.as_list()
    if isinstance(value, dtypes.DType):
        return value.base_dtype.name
    if isinstance(value, np.dtype):
        return value.name
    if isinstance(value, type):
        return re.sub(r"V[12]$", "", value.__name__).rstrip("_")
    if isinstance(value, numbers.Real):
        return float(value)
    if hasattr(type(value), "pattern"):
        return value.pattern
    if dataclasses.is_dataclass(value):
        return vars(value)
    if hasattr(type(value), "read_value") and not getattr(value, "_in_graph_mode", True):
        return value.read_value()
    return value


def _state(value: Any) -> Any:
    """What an object is compared by; None if only by which object it is."""
    kind = type(value)
    if hasattr(kind, "ListFields"):
        return {field.name: content for field, content in value.ListFields()}
    if kind.__name__.startswith("Repeated"):
        return list(value)
    if hasattr(kind, "_serialize") and hasattr(kind, "value_type"):  # A `tf.TypeSpec`.
        return list(value._serialize())
    is_tensor = isinstance(value, tensorflow.Tensor) or hasattr(kind, "read_value")
    if is_tensor or kind.__eq__ is object.__eq__ or "Mock" in kind.__name__:  # type: ignore[comparison-overlap]
        return None
    if hasattr(kind, "__array__"):
        return np.asarray(value)
    slots = [name for base in kind.__mro__ for name in getattr(base, "__slots__", ())]
    fields = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    return {**fields, **getattr(value, "__dict__", {})} or repr(value)
