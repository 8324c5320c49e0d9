"""Numbers the tensors, variables and other objects that the survey meets, and describes them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import tensorflow
from tensorflow.python.framework import ops

from ....recording import survey
from ....recording.survey import Element
from ..sessions import ancestors

tf = tensorflow.compat.v1

PLAIN = (int, float, str, bytes, bool, type(None), np.ndarray, np.generic)
_LONGEST, _DEEPEST = 1000, 4
_BY_BASE = {
    "BaseSession": survey.SESSION,
    "_MonitoredSession": survey.SESSION,
    "Graph": survey.GRAPH,
    "VariableScope": survey.SCOPE,
    "ConfigProto": survey.CONFIG,
    "GPUOptions": survey.CONFIG,
    "Coordinator": survey.THREADS,
    "Optimizer": survey.OPTIMIZER,
    "Saver": survey.SAVER,
    "FileWriter": survey.WRITER,
    "Iterator": survey.ITERATOR,
    "DatasetV2": survey.DATASET,
    "RNNCell": survey.CELL,
    "Layer": survey.LAYER,
    "Variable": survey.VARIABLE,
    "Tensor": survey.TENSOR,
    "SparseTensor": survey.TENSOR,
    "IndexedSlices": survey.TENSOR,
    "Operation": survey.OP,
}
# These have state, and are made once in eager code as well.
_RESOURCES = re.compile(r"Dataset|Iterator(?!GetNext)|Table(V2)?$|Seed|Dummy|Queue(V2)?$")
_INITIALIZES = re.compile(r"InitializeTable|LookupTableImport")


class Elements:
    def __init__(self) -> None:
        self.definitions: dict[Any, str] = {}  # By class, and by the code of a function.
        self._all: list[tuple[Any, str]] = []
        self._numbers: dict[int, int] = {}
        self._kinds: dict[type, str] = {}

    def number(self, thing: Any, kind: str = "") -> int:
        if id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(self._all)
            self._all.append((thing, kind or self._kind(type(thing))))
        return self._numbers[id(thing)]

    def layout(self, value: Any, found: list[int], depth: int = 0) -> Any:
        """Adds the elements in a value to `found`."""
        if isinstance(value, PLAIN):
            return None
        if isinstance(value, (list, tuple, dict)):
            if len(value) > _LONGEST or depth > _DEEPEST:
                return None
            if isinstance(value, dict):
                return {f"[{key!r}]": self.layout(value[key], found, depth + 1) for key in value}
            parts = [self.layout(each, found, depth + 1) for each in value]
            return {survey.LSTM_STATE: parts} if type(value).__name__ == "LSTMStateTuple" else parts
        own = self._defined(value)
        if own is not None:
            found.append(self.number(own, survey.DEFINITION))
        elif self._kind(type(value)) and not _is_in_a_function(value):
            found.append(self.number(value))
        else:
            return None
        return found[-1]

    def _defined(self, value: Any) -> Any:
        kind = type(value).__name__
        own = getattr(value, "__code__", None) if kind in ("function", "method") else None
        own = value if isinstance(value, type) else own
        return own if own is not None and own in self.definitions else None

    def _kind(self, kind: type) -> str:
        if kind not in self._kinds:
            bases = [b for b in kind.__mro__ if b.__module__.startswith(("tensorflow", "tf_keras"))]
            names = [base.__name__ for base in bases]
            known = next((_BY_BASE[name] for name in _BY_BASE if name in names), "")
            known = survey.TENSOR if "_UnreadVariable" in names else known
            known = known or survey.OBJECT * (kind in self.definitions)
            self._kinds[kind] = "" if "EagerTensor" in kind.__name__ else known
        return self._kinds[kind]

    def described(self, graphs: Graphs) -> list[Element]:
        found: list[Element] = []
        while len(found) < len(self._all):  # A layer adds its variables.
            found.append(self._described(*self._all[len(found)], graphs))
        return found

    def _described(self, thing: Any, kind: str, graphs: Graphs) -> Element:
        element = Element(kind)
        owners = [thing] if kind == survey.DEFINITION else type(thing).__mro__
        element.definitions = [self.definitions[o] for o in owners if o in self.definitions]
        if kind in (survey.LAYER, survey.CELL):
            element.name = type(thing).__name__
            element.variables = [self.number(each) for each in thing.weights]
        elif kind == survey.OPTIMIZER:
            element.name = type(thing).__name__
        elif kind not in (survey.OBJECT, survey.DEFINITION) and _is_eager(thing):
            element.is_trainable = getattr(thing, "trainable", False)
        elif kind == survey.DATASET:
            element.flows = graphs.flows(thing._variant_tensor.op)
        elif kind in (survey.TENSOR, survey.OP, survey.VARIABLE):
            op = operation_of(thing)
            element.name, element.is_sparse = op.name, isinstance(thing, tf.SparseTensor)
            if kind != survey.OP:
                shape = getattr(thing, "shape", tf.TensorShape(None))
                element.dtype = thing.dtype.base_dtype.name
                element.shape = None if shape.ndims is None else shape.as_list()
            if kind == survey.VARIABLE:
                element.is_trainable, element.is_updated = thing.trainable, op in graphs.updated
            else:
                element.kind = graphs.kind_of(op, kind)
                element.flows = element.kind not in (survey.VOID, survey.RESTART) and (
                    element.kind == survey.OP or graphs.flows(op)
                )
        return element


def operation_of(thing: Any) -> Any:
    """Also of a sparse tensor."""
    return thing if isinstance(thing, tf.Operation) else getattr(thing, "values", thing).op


def _is_eager(thing: Any) -> bool:
    """A test may run in both modes, and what it makes eagerly has no op."""
    held = (getattr(thing, name, None) for name in ("_handle", "_variant_tensor", "values"))
    return any(isinstance(each, ops.EagerTensor) for each in held)


def form_of(value: Any) -> str:
    """Such as `float32 2`, for a tensor or an array in either mode, and otherwise empty."""
    if isinstance(value, (np.ndarray, np.generic)):
        return f"{value.dtype.name} {value.ndim}"
    is_dense = isinstance(value, (tf.Tensor, tf.Variable))
    return f"{value.dtype.base_dtype.name} {value.shape.ndims}" if is_dense else ""


def _is_in_a_function(value: Any) -> bool:
    is_of_a_graph = isinstance(value, (tf.Tensor, tf.Operation))
    return is_of_a_graph and bool(value.graph.building_function)


class Graphs:
    """What is known of the ops once all runs are over."""

    def __init__(self, variables: list[Any], used: set[Any], fed: set[Any]) -> None:
        self._starts = {variable.initializer for variable in variables}
        self._updates = {
            getattr(each, "op", each)
            for graph in {variable.graph for variable in variables}
            for each in graph.get_collection(tf.GraphKeys.UPDATE_OPS)
        }
        self._only_initial = set(ancestors_of(self._starts)) - used
        self._varies: dict[Any, bool] = dict.fromkeys(fed, True)
        writers = [op for op in used if re.search("Assign|Apply|Scatter", op.type)]
        self.updated = {source for op in writers for source in _handles(op.inputs[0].op)}

    def flows(self, op: Any) -> bool:
        if op in self._only_initial:
            return False
        for each in sorted(self._unknown_before(op), key=lambda op: op._id):
            has_state = each.op_def.is_stateful and not _RESOURCES.search(each.type)
            is_source = has_state or each.type == "Placeholder" or each.type.endswith("Summary")
            sources = [tensor.op for tensor in each.inputs] + each.control_inputs
            self._varies[each] = is_source or any(map(self._varies.get, sources))
        return self._varies[op]

    def _unknown_before(self, op: Any) -> set[Any]:
        found, waiting = set(), [op]
        while waiting:
            each = waiting.pop()
            if each not in found and each not in self._varies:
                found.add(each)
                waiting += [tensor.op for tensor in each.inputs] + each.control_inputs
        return found

    def kind_of(self, op: Any, usual: str) -> str:
        if op.type == "MakeIterator":
            return survey.RESTART
        if self.is_void(op):
            return survey.VOID
        if op.type.endswith("Summary"):
            return survey.SUMMARY
        return survey.PLACEHOLDER if op.type == "Placeholder" else usual

    def is_void(self, op: Any) -> bool:
        if op.type == "NoOp":
            return all(map(self.is_void, op.control_inputs))
        return op in self._starts or op in self._updates or bool(_INITIALIZES.match(op.type))


def ancestors_of(ops: Iterable[Any]) -> list[Any]:
    """Each graph counts its ops by itself."""
    listed = list(ops)
    graphs = {op.graph for op in listed}
    return [a for g in graphs for a in ancestors((op for op in listed if op.graph is g), set())]


def _handles(op: Any) -> list[Any]:
    return [op, *(_handles(op.inputs[0].op) if re.search("Switch|Enter", op.type) else ())]
