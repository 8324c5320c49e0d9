"""Notes the ops, variables and gradients as a graph is built."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import tensorflow
from tensorflow.python.framework import ops
from tensorflow.python.ops import resource_variable_ops, variable_scope
from tensorflow.python.training import optimizer

from ....recording.survey import Slot
from ...basics.hooks import Function, around, on_import
from .elements import Elements

tf = tensorflow.compat.v1


class Building:
    """Each list only grows, so that a call is known by how long they were before and after it."""

    def __init__(self) -> None:
        self.ops: list[Any] = []
        self.touched: list[Any] = []  # Variables, as they are made or found by their names.
        self.trained: list[tuple[Any, Any]] = []  # Gradients and their variables.
        self.variables: list[Any] = []  # With those of optimizers.
        self._optimizers: list[Any] = []
        self._quiet = self._within_optimizer = 0
        around(ops.Graph, "_create_op_helper")(self._create_op)
        around(variable_scope.VariableScope, "get_variable")(self._get_variable)
        around(resource_variable_ops.ResourceVariable, "__init__")(self._new_variable)
        on_import(
            "tensorflow.python.ops.ref_variable",
            lambda module: around(module.RefVariable, "__init__")(self._new_variable),
        )
        on_import(
            "tf_keras.src.legacy_tf_layers.base",
            lambda module: around(module.Layer, "__call__")(self._call_layer),
        )
        around(optimizer.Optimizer, "compute_gradients")(self._compute)
        around(optimizer.Optimizer, "apply_gradients")(self._apply)

    def marks(self) -> tuple[int, int, int]:
        return len(self.ops), len(self.touched), len(self.trained)

    @contextlib.contextmanager
    def _quietly(self) -> Iterator[None]:
        self._quiet += 1
        try:
            yield
        finally:
            self._quiet -= 1

    def _create_op(self, original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
        if not (self._quiet or graph.building_function):
            self.ops.append(op)
        return original(graph, op, *args, **kwargs)

    def _touch(self, variables: list[Any]) -> None:
        self.touched += [] if self._within_optimizer else variables

    def _new_variable(self, original: Function, variable: Any, *args: Any, **kwargs: Any) -> None:
        with self._quietly():
            original(variable, *args, **kwargs)
        if getattr(variable, "_in_graph_mode", True):
            self.variables.append(variable)
            self._touch([variable])

    def _get_variable(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        with self._quietly():
            variable = original(*args, **kwargs)
        self._touch([variable] * isinstance(variable, tf.Variable))
        return variable

    def _call_layer(self, original: Function, layer: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(layer, *args, **kwargs)
        self._touch(layer.weights)
        return result

    def _compute(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        pairs = original(*args, **kwargs)
        self.trained += pairs
        return pairs

    def _apply(self, original: Function, owner: Any, grads_and_vars: Any, *a: Any, **k: Any) -> Any:
        pairs = list(grads_and_vars)
        self.trained += pairs
        self._optimizers += [owner] * (owner not in self._optimizers)
        self._within_optimizer += 1
        try:
            return original(owner, pairs, *a, **k)
        finally:
            self._within_optimizer -= 1

    def slots(self, elements: Elements) -> Iterator[Slot]:
        for owner in self._optimizers:
            number = elements.number(owner)
            for role, by_variable in owner._slots.items():
                for (_, name), slot in by_variable.items():
                    yield Slot(slot.op.name, role, name, number)
            for (role, _), variable in owner._non_slot_dict.items():
                yield Slot(variable.op.name, role, "", number)
