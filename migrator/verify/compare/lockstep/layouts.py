"""Links new variables with old ones, also across the layouts of recurrent cells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from migrator.recording.layouts import arranged
from migrator.recording.lockstep import Weight
from migrator.verify.compare.lockstep.training import Numbers

_GRU_PART = re.compile(r"(.*)/(gates|candidate)/(kernel|bias)$")


@dataclass(frozen=True)
class Link:
    """`layout` and `rows` are as `arranged` takes them."""

    new: Weight
    old: tuple[Weight, ...]
    layout: str = "same"
    rows: tuple[int, int] | None = None

    @property
    def old_name(self) -> str:
        return " and ".join(each.name for each in self.old)

    @property
    def key(self) -> tuple[int, ...]:
        return self.new.number, *(each.number for each in self.old)

    def arranged(self, arrays: list[Numbers], *, is_gradient: bool = False) -> Numbers:
        forget_bias = 0.0 if is_gradient else self.old[0].forget_bias or 0.0
        found = arranged(arrays, self.layout, self.rows, forget_bias, self.new.shape)
        return np.asarray(found, self.new.dtype)


@dataclass(frozen=True)
class Cell:
    """The variables of a recurrent cell. Keras has two kernels, and the old GRU two of each."""

    kind: str
    inputs: int
    units: int
    kernels: tuple[Weight, ...]
    biases: tuple[Weight, ...]

    @property
    def weights(self) -> tuple[Weight, ...]:
        return self.kernels + self.biases

    def links_from(self, old: "Cell") -> list[Link]:
        ends = 0, self.inputs, self.inputs + self.units
        kernels = zip(self.kernels, (ends[:2], ends[1:]), strict=True)
        links = [Link(new, old.kernels, self.kind, rows) for new, rows in kernels]
        return [*links, Link(self.biases[0], old.biases, self.kind)]


def owner_of(weight: Weight) -> str:
    return weight.name.rpartition("/")[0]


def _by_owner(weights: Iterable[Weight]) -> dict[str, dict[str, Weight]]:
    found: dict[str, dict[str, Weight]] = defaultdict(dict)
    for weight in weights:
        gru = _GRU_PART.match(weight.name)
        owner, part = (gru[1], f"{gru[2]} {gru[3]}") if gru else weight.name.rpartition("/")[::2]
        found[owner][part] = weight
    return found


def fused_cells(weights: Iterable[Weight]) -> Iterator[Cell]:
    for parts in _by_owner(weights).values():
        if {"gates kernel", "gates bias", "candidate kernel", "candidate bias"} <= parts.keys():
            rows, units = parts["candidate kernel"].shape
            kernels = parts["gates kernel"], parts["candidate kernel"]
            yield Cell(
                "gru", rows - units, units, kernels, (parts["gates bias"], parts["candidate bias"])
            )
        elif {"kernel", "bias"} <= parts.keys() and parts["bias"].forget_bias is not None:
            kernel = parts["kernel"]
            units = kernel.shape[-1] // 4
            yield Cell("lstm", kernel.shape[0] - units, units, (kernel,), (parts["bias"],))


def keras_cells(weights: Iterable[Weight]) -> Iterator[Cell]:
    for parts in _by_owner(weights).values():
        if {"kernel", "recurrent_kernel", "bias"} <= parts.keys() and len(parts["bias"].shape) == 1:
            kernels = parts["kernel"], parts["recurrent_kernel"]
            units, width = kernels[1].shape[0], kernels[1].shape[-1]
            kind = {4: "lstm", 3: "gru", 1: "same"}.get(width // units, "")
            yield Cell(kind, kernels[0].shape[0], units, kernels, (parts["bias"],))


def plain_cells(weights: Iterable[Weight]) -> Iterator[Cell]:
    """`BasicRNNCell`, whose one kernel Keras has as two."""
    for owner, parts in _by_owner(weights).items():
        if (
            "rnn_cell" in owner
            and parts.keys() == {"kernel", "bias"}
            and parts["bias"].forget_bias is None
        ):
            rows, units = parts["kernel"].shape
            yield Cell("same", rows - units, units, (parts["kernel"],), (parts["bias"],))
