"""Says whether a check looks at a static shape, which an eager tensor always has in full."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any

import numpy as np
import tensorflow
from tensorflow.python.framework import ops, tensor_shape

from ...recording.events import DECLARED, INFERRED
from ..basics.built_ops import library_ops
from ..basics.callers import Callers, file_of
from .origins import called_name
from .shape_origins import READERS, ShapeRead, reading_at, readings_behind
from .terms import Term, Terms

_LEVELS = ("", DECLARED, INFERRED)
_GIVEN_THEIR_SHAPE = re.compile(r"Const|Fill|Placeholder.*|Variable.*|VarHandleOp|ReadVariableOp")
# These describe tensors that were traced, or are yet to be computed.
_DESCRIPTIONS = re.compile(r"\w+Spec|KerasTensor|ConcreteFunction")
_DESCRIBERS = re.compile(r"element_spec|\w*output_shapes?")
_IN_A_COPY = 0  # The line of a read in a function that AutoGraph has rewritten.


class StaticShapes:
    def __init__(self, callers: Callers, terms: Terms) -> None:
        self._callers = callers
        self._origins = terms.origins
        self.start_test()

    def start_test(self) -> None:
        self._shapes: dict[int, tuple[Any, str]] = {}
        self._read_by_tests: set[int] = set()
        # By file, line and what was called there: the last level, and all sizes and ranks.
        self._reads: dict[tuple[str, int, str], tuple[str, set[int | None]]] = {}

    def install(self) -> None:
        for kind in (tensorflow.Tensor, ops._EagerTensorBase):
            self._watch(kind, vars(kind)["shape"])

    def _watch(self, kind: Any, original: property) -> None:
        def shape(tensor: Any) -> Any:
            found = original.__get__(tensor)
            if self._reads or kind is tensorflow.Tensor:
                frame, callee = self._callers.entry(sys._getframe())
                if frame is not None and callee.co_name in READERS:
                    self._note(frame, callee.co_name, found, _level_of(tensor))
            return found

        kind.shape = property(shape, original.fset, doc=original.__doc__)

    def _note(self, frame: FrameType, name: str, shape: Any, level: str) -> None:
        if level:
            self._shapes[id(shape)] = shape, level
            self._read_by_tests.update([id(shape)] if file_of(frame) in self._origins else [])
        numbers = {None} if shape.ndims is None else {shape.ndims, *shape.as_list()}
        for each in self._callers.user_frames(frame):
            file = file_of(each)
            if file in self._origins:
                line = each.f_lineno if file == each.f_code.co_filename else _IN_A_COPY
                earlier = self._reads.get((file, line, name), ("", set()))[1]
                self._reads[file, line, name] = level, earlier | numbers
            name = each.f_code.co_name

    def was_read(self, tensor: Any) -> bool:
        """By test code, which may then have handed on the shape that it found."""
        return id(tensor.shape) in self._read_by_tests

    def level(self, operands: Iterable[Term], frame: FrameType) -> str:
        """INFERRED, DECLARED or nothing, for a check that is made in a frame."""
        file = file_of(frame)
        if file not in self._origins:
            return ""
        if file != frame.f_code.co_filename and ops.inside_function():
            return DECLARED  # AutoGraph has dropped our rewrite, so the operands have no parts.
        found = (level for term in operands for level in self._levels(term, frame))
        return max(found, key=_LEVELS.index, default="")

    def _levels(self, term: Term, frame: FrameType) -> Iterator[str]:
        value, node = term.value, term.node
        name = term.step or (node and (called_name(node) or getattr(node, "attr", ""))) or ""
        owner = term.parts[0].value if term.parts else None
        if name in READERS and isinstance(owner, (tensorflow.Tensor, np.ndarray, np.generic)):
            yield _level_of(owner)
            return
        if id(value) in self._shapes:
            yield self._shapes[id(value)][1]
        if _DESCRIPTIONS.fullmatch(type(value).__name__):
            yield DECLARED
        sizes = _sizes(value)
        if sizes is not None and term.spot is not None and node is not None:
            origins = term.spot.origins
            has_parts = bool(term.parts) and not isinstance(node, ast.Name)
            if has_parts and name and not term.step:
                yield from self._of_readings([reading_at(origins, node)], sizes, frame)
            elif not term.parts:
                yield from self._of_readings(readings_behind(origins, node), sizes, frame)
        if sizes is not None or not isinstance(value, (tensorflow.Tensor, np.ndarray)):
            for part in term.parts:
                yield from self._levels(part, frame)

    def _of_readings(
        self, readings: Iterable[ShapeRead], sizes: set[int | None], frame: FrameType
    ) -> Iterator[str]:
        file = frame.f_code.co_filename
        for name, lines in readings:
            if _DESCRIBERS.fullmatch(name):
                yield DECLARED
            elif self._reads and not name:
                yield from self._handed_down(sizes, frame.f_back)
            elif self._reads:
                reads = [
                    self._reads[k] for k in ((file, n, name) for n in lines) if k in self._reads
                ]
                yield from (level for level, seen in reads if name in READERS or sizes <= seen)
                if not reads and self._reads.get((file, _IN_A_COPY, name), ("",))[0]:
                    yield DECLARED

    def _handed_down(self, sizes: set[int | None], caller: FrameType | None) -> Iterator[str]:
        origins = self._origins.get(caller.f_code.co_filename) if caller else None
        if caller is not None and origins is not None:
            for argument in origins.given_on(caller.f_lineno):
                yield from self._of_readings(readings_behind(origins, argument), sizes, caller)


def _level_of(tensor: Any) -> str:
    if not isinstance(tensor, tensorflow.Tensor) or isinstance(tensor, ops.EagerTensor):
        return ""
    op = tensor.op
    is_given = _GIVEN_THEIR_SHAPE.fullmatch(op.type) and op._id not in library_ops(op.graph)
    return DECLARED if is_given else INFERRED


def _sizes(value: Any, depth: int = 0) -> set[int | None] | None:
    """The sizes in a value that could be a shape, a part of one, or a truth about one."""
    if isinstance(value, (tensor_shape.TensorShape, bool, np.bool_)):
        return set() if isinstance(value, tensor_shape.TensorShape) else {-1}
    if isinstance(value, tensor_shape.Dimension):
        return {value.value}
    if value is None or isinstance(value, (int, np.integer)):
        return {None if value is None else int(value)}
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind == "i":
        value = list(value[:1])
    if type(value) not in (list, tuple) or depth > 1:
        return None
    items = [_sizes(item, depth + 1) for item in value[:32]]
    found = [each for each in items if each is not None]
    return set().union(*found) if found or not items else None
