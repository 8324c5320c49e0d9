"""Turns a checkpoint of `tf.train.Saver` into one of `tf.train.Checkpoint`, by a map."""

from __future__ import annotations

import base64
import glob
import math
import os
import re
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import tensorflow as tf

from ..recording.checkpoints import COUNTER, ITERATIONS, OWN, WEIGHT, CheckpointMap, Tensor
from ..recording.layouts import arranged

OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"
# By the class of Keras: the old name of its slots, and their roles in the order of their making.
_SLOTS = {
    "SGD": ("Momentum", ["momentum"]),
    "Adam": ("Adam", ["momentum", "velocity"]),
    "Adagrad": ("Adagrad", ["accumulator"]),
    "Adadelta": ("Adadelta", ["accumulated_grad", "accumulated_delta_var"]),
    "RMSprop": ("RMSProp", ["velocity", "average_gradient", "momentum"]),
}
_NAMES_SHOWN = 5


class Misfit(Exception):
    """The message says what would be lost, or is lacking."""


def converted(prefix: str, maps: list[CheckpointMap]) -> tuple[dict[str, Any], int]:
    """By the first map that fits. With the number of old variables."""
    try:
        reader = tf.train.load_checkpoint(prefix)
        old = {key: reader.get_tensor(key) for key in reader.get_variable_to_shape_map()}
    except (tf.errors.OpError, ValueError, IndexError, RuntimeError) as error:
        raise Misfit(f"it is damaged ({str(error).strip()[:200]})") from error
    if OBJECT_GRAPH in old:
        raise Misfit("it is one of TensorFlow 2 already")
    misfits = []
    for each in sorted(maps, key=lambda each: -len(each.tensors)):
        try:
            return _Conversion(old, each).tensors(), len(old)
        except Misfit as misfit:
            misfits.append(misfit)
    raise misfits[0]


def write(prefix: str, tensors: dict[str, Any]) -> None:
    tf.raw_ops.SaveV2(
        prefix=prefix,
        tensor_names=list(tensors),
        shape_and_slices=[""] * len(tensors),
        tensors=[tf.constant(each) for each in tensors.values()],
    )


def latest_in(folder: str) -> str:
    """The state file may name the place where the folder once was."""
    state = tf.train.get_checkpoint_state(folder)
    if state:
        return os.path.join(folder, os.path.basename(state.model_checkpoint_path))
    found = glob.glob(os.path.join(glob.escape(folder), "*.index"))
    return found[0][: -len(".index")] if len(found) == 1 else ""


def name_as_latest(prefix: str) -> None:
    """Relative to its folder, which may then be moved."""
    folder, name = os.path.split(os.path.abspath(prefix))
    with open(os.path.join(folder, "checkpoint"), "w", encoding="utf-8") as file:
        file.write(str(tf.compat.v1.train.generate_checkpoint_state_proto(folder, name)))


def convert_all(root: str, maps: list[CheckpointMap]) -> None:
    """In a copy of a tree, as its owner would before running the new code."""
    for index in glob.glob(os.path.join(glob.escape(root), "**", "*.index"), recursive=True):
        if os.path.realpath(index).startswith(os.path.realpath(root)):
            try:
                write(index[: -len(".index")], converted(index[: -len(".index")], maps)[0])
            except Misfit:
                continue  # Code that restores it will say so.


class _Conversion:
    def __init__(self, old: dict[str, Any], layout: CheckpointMap) -> None:
        self._old, self._map = old, layout
        self._used: set[str] = set()

    def tensors(self) -> dict[str, Any]:
        # Counters are known by being left over, and an optimizer may count by one.
        order = {COUNTER: 1, ITERATIONS: 2}
        listed = sorted(self._map.tensors, key=lambda each: order.get(each.role, 0))
        found = {each.key: np.asarray(self._value(each), each.dtype) for each in listed}
        lost = sorted(self._old.keys() - self._used)
        if lost:
            shown = ", ".join(lost[:_NAMES_SHOWN]) + ", ..." * (len(lost) > _NAMES_SHOWN)
            raise Misfit(f"the new code has no place for {shown}, which would be lost")
        return {**found, OBJECT_GRAPH: zlib.decompress(base64.b64decode(self._map.objects))}

    def _value(self, tensor: Tensor) -> Any:
        if tensor.role == OWN:
            return tensor.value
        if tensor.role == ITERATIONS:
            return self._iterations(tensor.optimizer or 0)
        if tensor.role == COUNTER:
            return self._take(self._counter(tensor))
        if not tensor.old:
            raise Misfit(f"no old variable is known for {tensor.key}")
        if tensor.role == WEIGHT:
            return self._arranged(tensor, tensor.old, tensor.forget_bias)
        state = self._arranged(tensor, [self._slot(tensor, name) for name in tensor.old], 0)
        optimizer = self._map.optimizers[tensor.optimizer or 0]
        return -optimizer.rate * state if optimizer.kind == "SGD" else state

    def _take(self, name: str) -> Any:
        if name not in self._old:
            raise Misfit(f"it lacks {name}, which the new code needs")
        self._used.add(name)
        return np.asarray(self._old[name])

    def _arranged(self, tensor: Tensor, names: list[str], forget_bias: float) -> Any:
        """A model may have been trained at other sizes than it was checked at."""
        arrays, rows = list(map(self._take, names)), tensor.rows
        if rows:
            units = arrays[-1].shape[-1] // (4 if tensor.layout == "lstm" else 1)
            rows = [-units, len(arrays[0])] if rows[0] else [0, -units]
        if tensor.layout == "reshaped" and arrays[0].size != np.prod(tensor.shape):
            raise Misfit(f"{names[0]} has the shape {arrays[0].shape}, and not {tensor.shape}")
        shape = tensor.shape if tensor.layout == "reshaped" else None
        return arranged(arrays, tensor.layout, rows, forget_bias, shape)

    def _slot(self, tensor: Tensor, variable: str) -> str:
        """TensorFlow 1 numbered those of one name, and put the scope of `minimize` before it."""
        optimizer = self._map.optimizers[tensor.optimizer or 0]
        name, roles = _SLOTS.get(optimizer.kind, ("", []))
        roles = [each for each in roles if each != "average_gradient" or optimizer.is_centered]
        if tensor.role not in roles:
            raise Misfit(f"no old state is known for {tensor.key}")
        others = {
            each.optimizer
            for each in self._map.tensors
            if each.weight == tensor.weight and each.optimizer is not None
            if self._map.optimizers[each.optimizer].kind == optimizer.kind
        }
        names = list(self._numbered(f"{variable}/{name}"))
        start = sorted(others).index(tensor.optimizer or 0) * len(roles)
        own = names[start : start + len(roles)]
        if len(own) < len(roles):
            raise Misfit(f"it lacks the state of {name} for {variable}, which the new code needs")
        if name == "RMSProp":  # Without momentum, that slot is written and never read.
            self._used.add(own[-1])
        return own[roles.index(tensor.role)]

    def _numbered(self, name: str) -> Iterator[str]:
        pattern = re.compile(rf"(.*/)?{re.escape(name)}(?:_(\d+))?")
        found = [match for match in map(pattern.fullmatch, self._old) if match]
        shortest = min((len(each[1] or "") for each in found), default=0)
        found = [each for each in found if "power" in name or len(each[1] or "") == shortest]
        return (m[0] for m in sorted(found, key=lambda m: (int(m[2] or 0), m[0])))

    def _counter(self, tensor: Tensor) -> str:
        """Eager code does not number the names of its variables."""
        free = [
            key
            for key, value in sorted(self._old.items())
            if key not in self._used and np.asarray(value).dtype.name == tensor.dtype
        ]
        named = (key for key in self._numbered(tensor.old[0]) if key in free)
        return next(named, free[0] if len(free) == 1 else tensor.old[0])

    def _iterations(self, number: int) -> int:
        optimizer = self._map.optimizers[number]
        steps = [
            v for v in self._old.values() if np.ndim(v) == 0 and np.asarray(v).dtype.kind == "i"
        ]
        step = int(self._old.get("global_step", steps[0] if len(steps) == 1 else 0))
        if optimizer.kind != "Adam":
            return step
        rank = sum(each.kind == "Adam" for each in self._map.optimizers[:number])
        names = [list(self._numbered(f"beta{n}_power"))[rank : rank + 1] for n in (1, 2)]
        _, power = (float(self._take(next(iter(each), "beta2_power"))) for each in names)
        # Once the power is too small to hold, any large count gives the same updates.
        power = max(power, float(np.finfo(np.float32).tiny))
        counted = (
            round(math.log(power) / math.log(np.float32(optimizer.beta_2))) - 1
            if optimizer.beta_2
            else step
        )
        return step if optimizer.is_scheduled else counted
