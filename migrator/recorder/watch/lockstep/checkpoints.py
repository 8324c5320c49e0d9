"""Notes what each `tf.train.Checkpoint` of a rewritten script holds."""

from __future__ import annotations

import base64
import os
import sys
import tempfile
import zlib
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import trackable_object_graph_pb2

from ....recording import checkpoints as stored
from ....recording.events import Place
from ...basics.hooks import Function, around, on_import
from ...converting import OBJECT_GRAPH
from ...trace import Trace
from .weights import Weights


class Checkpoints:
    def __init__(self, trace: Trace, weights: Weights) -> None:
        self._trace, self._weights = trace, weights
        self._made: dict[str, tuple[Place, Any]] = {}  # The last of each line.
        self._optimizers: list[Any] = []
        self._slots: dict[int, tuple[str, Any, int]] = {}  # Its role, its weight and its optimizer.
        around(tf.train.Checkpoint, "__init__")(self._make)
        on_import("keras.src.optimizers.base_optimizer", self._watch_optimizers)

    def _make(self, original: Function, checkpoint: Any, *args: Any, **kwargs: Any) -> None:
        original(checkpoint, *args, **kwargs)
        user = self._trace.callers.nearest_user(sys._getframe())[0]
        if user is not None:
            place = self._trace.callers.place(user)
            self._made[str(place)] = place, checkpoint

    def _watch_optimizers(self, module: Any) -> None:
        @around(module.BaseOptimizer, "__init__")
        def make(original: Function, optimizer: Any, *args: Any, **kwargs: Any) -> None:
            original(optimizer, *args, **kwargs)
            self._optimizers.append(optimizer)

        @around(module.BaseOptimizer, "add_variable_from_reference")
        def add(
            original: Function,
            optimizer: Any,
            reference_variable: Any,
            name: Any = None,
            *args: Any,
            **kwargs: Any,
        ) -> Any:
            slot = original(optimizer, reference_variable, name, *args, **kwargs)
            self._slots[id(slot)] = name, reference_variable, self._optimizers.index(optimizer)
            return slot

    def end(self) -> None:
        if not tf.executing_eagerly():
            return
        for place, checkpoint in list(self._made.values()):
            with tempfile.TemporaryDirectory() as folder:
                found = self._map(checkpoint, checkpoint.write(os.path.join(folder, "look")))
            self._trace.add(stored.Checkpointed(place, "checkpoint", found))

    def _map(self, checkpoint: Any, prefix: str) -> stored.CheckpointMap:
        reader = tf.train.load_checkpoint(prefix)
        objects = reader.get_tensor(OBJECT_GRAPH)
        graph = trackable_object_graph_pb2.TrackableObjectGraph.FromString(objects)
        held = tf.train.CheckpointView(prefix).match(checkpoint)
        tensors = [
            self._tensor(key, np.asarray(reader.get_tensor(key)), held.get(number))
            for number, node in enumerate(graph.nodes)
            for key in (each.checkpoint_key for each in node.attributes)
        ]
        packed = base64.b64encode(zlib.compress(objects)).decode()
        return stored.CheckpointMap(packed, tensors, list(map(_described, self._optimizers)))

    def _tensor(self, key: str, value: Any, variable: Any) -> stored.Tensor:
        tensor = stored.Tensor(key, value.dtype.name, list(value.shape), stored.WEIGHT)
        counting = [n for n, each in enumerate(self._optimizers) if each._iterations is variable]
        if id(variable) in self._slots:
            tensor.role, variable, tensor.optimizer = self._slots[id(variable)]
        watched = self._weights.of(variable)
        if watched is not None:
            tensor.weight = watched.number
        elif counting:
            tensor.role, tensor.optimizer = stored.ITERATIONS, counting[0]
        elif isinstance(variable, tf.Variable) and not key.startswith("save_counter"):
            tensor.role, tensor.old = stored.COUNTER, [variable.name.partition(":")[0]]
        elif tensor.optimizer is None and value.dtype.kind in "fiub":
            tensor.role, tensor.value = stored.OWN, value.tolist()
        return tensor


def _described(optimizer: Any) -> stored.Optimizer:
    kind = next(each for each in type(optimizer).__mro__ if each.__module__.startswith("keras."))
    return stored.Optimizer(
        kind.__name__,
        float(optimizer.learning_rate),
        callable(optimizer._learning_rate),
        float(getattr(optimizer, "beta_2", 0)),
        bool(getattr(optimizer, "centered", False)),
    )
