"""What a `tf.train.Checkpoint` of rewritten code holds, and where an old checkpoint has that."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .events import Event
from .format import stored

# What a tensor is to the model. The state of an optimizer has the name that Keras gives it.
WEIGHT, COUNTER, ITERATIONS, OWN = "weight", "counter", "iterations", "own"


@stored
@dataclass
class Tensor:
    key: str
    dtype: str
    shape: list[int]
    role: str
    weight: int | None = None  # The number of the one that it is, or is the state for.
    optimizer: int | None = None
    value: Any = None  # Of one that is the new code's own, such as a learning rate.
    # The rest comes from the pairing of the variables. A counter has its own name in `old`.
    old: list[str] = field(default_factory=list)
    layout: str = "same"
    rows: list[int] | None = None
    forget_bias: float = 0.0


@stored
@dataclass
class Optimizer:
    kind: str  # The class of Keras.
    rate: float
    is_scheduled: bool
    beta_2: float = 0.0
    is_centered: bool = False


@stored
@dataclass
class CheckpointMap:
    objects: str  # The graph of objects, compressed and in Base64.
    tensors: list[Tensor]
    optimizers: list[Optimizer]  # In the order of their making.


@stored
@dataclass
class Checkpointed(Event):
    map: CheckpointMap
