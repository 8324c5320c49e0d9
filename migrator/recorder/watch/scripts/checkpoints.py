"""Records the checkpoints and SavedModels that a script leaves behind, tensor by tensor."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from typing import Any

from google.protobuf import text_format  # type: ignore[import-untyped]
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python.framework import dtypes
from tensorflow.python.training import checkpoint_utils, saver

from ....recording.events import Place, SavedAs, SavedModel
from ....recording.values import Opaque, Value
from ...basics.hooks import Function, around
from ...converting import OBJECT_GRAPH
from ...trace import Trace

_INDEX = ".index"
_OF_KERAS = (".keras", ".weights.h5")
_SAVERS_KEPT = 4
_MODELS = ("saved_model.pb", "saved_model.pbtxt")
_TABLE_MAGIC = bytes.fromhex("57fb808b247547db")  # How the index of a checkpoint ends.


class Saved:
    def __init__(self, trace: Trace, root: str, scratch: str) -> None:
        self.restored: list[str] = []
        self.outside: list[str] = []  # Written where both sides, and any later run, will look.
        self.resumed_from: list[str] = []  # Such folders, from which it restored what it found.
        self._trace = trace
        self._root, self._folders = root, (root, scratch)
        self._before = dict(self._files())
        self._written: set[str] = set()
        self._latest: deque[tuple[Any, Any, str]] = deque(maxlen=_SAVERS_KEPT)
        around(saver.Saver, "save")(self._save)
        around(saver.Saver, "restore")(self._restore)

    @property
    def last(self) -> tuple[Any, Any, str] | None:
        """A Saver, its graph, and what it wrote. An export moves its files away."""
        return next((each for each in self._latest if os.path.exists(each[2] + _INDEX)), None)

    def shown(self, path: str) -> str:
        path = os.path.abspath(path)
        if path.startswith(os.path.join(self._root, "")):
            return os.path.relpath(path, self._root).replace(os.sep, "/")
        return self._trace.encoder.clean(path).replace("<varies>", "<temporary>")

    def _save(self, original: Function, owner: Any, sess: Any, *args: Any, **kwargs: Any) -> Any:
        written = original(owner, sess, *args, **kwargs)
        if isinstance(written, str) and sess is not None:
            prefix = os.path.abspath(written)
            self._latest.appendleft((owner, sess.graph, prefix))
            self._written.add(prefix)
            if not os.path.realpath(prefix).startswith(self._folders):
                self.outside = sorted({*self.outside, os.path.dirname(self.shown(prefix))})
        return written

    def _restore(self, original: Function, owner: Any, sess: Any, save_path: Any) -> None:
        original(owner, sess, save_path)
        prefix = os.path.abspath(os.fsdecode(save_path))
        if self._before.get(prefix + _INDEX) == _changed_at(prefix + _INDEX) != 0:
            self.restored = sorted({*self.restored, self.shown(prefix)})
        if prefix not in self._written and not os.path.realpath(prefix).startswith(self._folders):
            self.resumed_from = sorted({*self.resumed_from, os.path.dirname(self.shown(prefix))})

    def _files(self) -> Iterator[tuple[str, int]]:
        for folder, _, names in (each for top in self._folders for each in os.walk(top)):
            for name in names:
                if name.endswith((_INDEX, *_OF_KERAS)) or name in _MODELS:
                    yield os.path.join(folder, name), _changed_at(os.path.join(folder, name))

    def record(self) -> None:
        """In the order in which they were written."""
        new = {path for path, time in self._files() if self._before.get(path) != time}
        new.update(prefix + _INDEX for prefix in self._written)
        paths = sorted(filter(os.path.isfile, new), key=lambda path: (_changed_at(path), path))
        models = [os.path.dirname(path) for path in paths if os.path.basename(path) in _MODELS]
        theirs = {_variables_of(folder) + _INDEX for folder in models}
        for path in paths:
            if os.path.basename(path) in _MODELS:
                folder = os.path.dirname(path)
                values = {**self._signatures(path), **self._tensors(_variables_of(folder))}
                self._event("SavedModel", folder, values)
            elif path.endswith(_OF_KERAS):
                self._event("checkpoint", path, {})
            elif path not in theirs and _is_index(path):
                prefix = path[: -len(_INDEX)]
                self._event("checkpoint", prefix, self._tensors(prefix))
        last = self.last
        keys = _other_names(last[0]._var_list) if last else {}
        if last and keys:
            self._trace.add(SavedAs(Place(self.shown(last[2])), "checkpoint", keys))

    def _event(self, what: str, path: str, values: dict[str, Value]) -> None:
        self._trace.add(SavedModel(Place(self.shown(path)), what, values))

    def _tensors(self, prefix: str) -> dict[str, Value]:
        if not os.path.exists(prefix + _INDEX):
            return {}
        reader = checkpoint_utils.load_checkpoint(prefix)
        return {
            name: Opaque("variant")
            if dtype == dtypes.variant
            else self._trace.encoder.encode(reader.get_tensor(name))
            for name, dtype in sorted(reader.get_variable_to_dtype_map().items())
            if name != OBJECT_GRAPH  # Each version lays it out in its own way.
        }

    def _signatures(self, path: str) -> dict[str, Value]:
        """What a caller of the model sees. The names of its tensors are the version's own."""
        model = saved_model_pb2.SavedModel()
        with open(path, "rb") as file:
            if path.endswith("txt"):
                text_format.Parse(file.read(), model)
            else:
                model.ParseFromString(file.read())
        found = {}
        for graph in model.meta_graphs:
            tags = ",".join(sorted(graph.meta_info_def.tags))
            for name, signature in graph.signature_def.items():
                if not name.startswith("__"):
                    text = f"{_arguments(signature.inputs)} -> {_arguments(signature.outputs)}"
                    found[f"the signature {name} ({tags})"] = self._trace.encoder.encode(text)
        return found


def _other_names(listed: Any) -> dict[str, str]:
    pairs = listed.items() if isinstance(listed, dict) else ()
    names = ((str(getattr(each, "name", key)).partition(":")[0], key) for key, each in pairs)
    return {name: key for name, key in names if name != key}


def _arguments(tensors: Any) -> str:
    return ", ".join(
        f"{name}: {dtypes.as_dtype(info.dtype).name if info.dtype else 'composite'}"
        f"{[each.size for each in info.tensor_shape.dim]}"
        for name, info in sorted(tensors.items())
    )


def _variables_of(model: str) -> str:
    return os.path.join(model, "variables", "variables")


def _changed_at(path: str) -> int:
    return os.stat(path).st_mtime_ns if os.path.exists(path) else 0


def _is_index(path: str) -> bool:
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - len(_TABLE_MAGIC)))
        return file.read() == _TABLE_MAGIC
