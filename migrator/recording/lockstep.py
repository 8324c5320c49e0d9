"""What a run in lockstep is asked for, and what it records beside its reads.

The original leads: it notes its weights after each update, and its random numbers. The other side
follows: it is given those numbers, and after each update it is put back on the leader's weights.
Both count time by the leader's updates, which is called the clock.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .events import Event
from .format import stored
from .values import Value

UNIFORM, NORMAL, TRUNCATED = "uniform", "normal", "truncated normal"
INTEGERS, ORDER, CATEGORIES = "integers", "shuffle", "categories"  # Made from uniform numbers.
INPUTS = ("Placeholder", "PlaceholderWithDefault", "IteratorGetNext")
# A rewrite may well have no twin for what these give.
REARRANGE = {"Unpack", "Pack", "Reshape", "Transpose", "Split", "ConcatV2", "StridedSlice", "Fill"}
REARRANGE |= {"Squeeze", "ExpandDims", "Cast", "Slice", "Tile", "ZerosLike", "OnesLike", *INPUTS}
_MANTISSA = 1 << 23
_TRUNCATED_AT = 2


def numbers(distribution: str, size: int, seed: int) -> Any:
    """NumPy has promised that these are the same in every release."""
    import numpy as np  # A Python without it must get as far as saying so.

    generator = np.random.RandomState(seed)
    if distribution not in (NORMAL, TRUNCATED):
        return generator.randint(0, _MANTISSA, size, np.int32) / _MANTISSA
    drawn = generator.standard_normal(size)
    while distribution == TRUNCATED and (np.abs(drawn) > _TRUNCATED_AT).any():
        outside = np.abs(drawn) > _TRUNCATED_AT
        drawn[outside] = generator.standard_normal(outside.sum())
    return drawn


def state_key(number: int, clock: int) -> str:
    """Of a weight's value in the file of a plan."""
    return f"{number}@{clock}"


@stored
@dataclass(frozen=True)
class Replay:
    """Random ops give `numbers`, from these seeds or, for a key that is not here, from others."""

    salt: int = 0
    seeds: dict[str, int] = field(default_factory=dict)


@stored
@dataclass(frozen=True)
class Lockstep:
    replay: Replay
    room: int = 0  # A leader keeps the weights of its first updates, up to so many bytes.
    plan: str = ""  # For a follower, the `.npz` file of the leader's weights in its own layout.
    judged: int = 0  # The last of the leader's updates that the plan has without a gap.
    last: tuple[int, int] | None = None  # After that gap: its own update, and the leader's clock.
    most_updates: int | None = None  # It is stopped at the one after.
    stops_after: bool = False  # Or at the first that the plan does not have.
    traces_from: int | None = None  # The clock from which it notes the values inside the model.


@stored
@dataclass
class Drawn(Event):
    """Random numbers. Its name is their distribution."""

    key: str  # The same in each run of one side.
    shape: list[int]
    seed: int
    rate: float | None  # If they are for dropout.
    trains: bool = False
    clock: int = 0


@stored
@dataclass
class Weight(Event):
    """A variable of the model, at the line that made it or its layer."""

    number: int  # In the order of their making.
    dtype: str
    shape: list[int]
    trainable: bool
    initial: Value  # None if no initializer gave it a value.
    used_at: int | None  # Orders them by their first use.
    forget_bias: float | None  # What its cell adds to the forget gate as it runs.
    made_at: int = 0  # The number of updates before it.


@stored
@dataclass
class Update(Event):
    """The weights that have changed, by their numbers."""

    clock: int
    values: dict[str, Value]
    gradients: dict[str, Value]  # As the optimizer was to apply them.
    since: dict[str, int]  # For a follower, the clock at which each stood before.


@stored
@dataclass
class Trained(Event):
    updates: int
    judged: int
    changing: list[int]  # The weights that changed at all.


@stored
@dataclass
class Inner(Event):
    """A value inside the model, in figures that no reordering changes. It is named for its op."""

    clock: int
    size: int
    sums: list[float]  # Of its elements, their magnitudes and their squares.
    number: int = 0
    sources: list[int] = field(default_factory=list)  # In a graph, those that it is made from.
    has_weights: bool = True  # It depends on one.
    within: str = ""  # The layer, or the project's function.
