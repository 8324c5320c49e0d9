"""What a run of graph code shows of each of its expressions, which reading it could not tell."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .events import Event
from .format import stored

# The kinds of elements. `VOID` is an op that eager code has no need of, such as an initializer.
PLACEHOLDER, TENSOR, OP, SUMMARY, VOID = "placeholder", "tensor", "op", "summary", "void"
VARIABLE, LAYER, CELL, OPTIMIZER = "variable", "layer", "cell", "optimizer"
SESSION, GRAPH, SCOPE, CONFIG, THREADS = "session", "graph", "scope", "config", "threads"
SAVER, WRITER, ITERATOR, DATASET, RESTART = "saver", "writer", "iterator", "dataset", "restart"
DEFINITION, OBJECT = "definition", "object"  # The project's functions and classes, and instances.
LSTM_STATE = "lstm"  # The key of such a pair in a layout.


@stored
@dataclass(frozen=True)
class Survey:
    """Past `max_runs` nothing is trained, so that the code after a long loop is reached too."""

    max_runs: int | None = None


@stored
@dataclass
class Element:
    """Something of TensorFlow's or of the project's that an expression gave."""

    kind: str
    name: str = ""
    dtype: str = ""
    shape: list[int | None] | None = None
    flows: bool = False  # Each run may give it another value.
    is_sparse: bool = False
    is_trainable: bool = False
    is_updated: bool = False  # A run changed this variable.
    variables: list[int] = field(default_factory=list)  # Of a layer or a cell.
    definitions: list[str] = field(
        default_factory=list
    )  # As `path:node`; for an object, its bases.


@stored
@dataclass
class Making:
    """The variables that one evaluation of a call made, or found by their names."""

    variables: list[int]
    instance: int | None  # The `self` of the method in which it stands.
    invocation: int  # Of the function in which it stands.


@stored
@dataclass
class Ran:
    """One kind of run of a session."""

    fed: list[int]
    listed: list[int]  # Of those, the ones that were given something other than an array.
    variables: list[int]
    summaries: list[int]


@stored
@dataclass
class Note:
    """On a statement or an expression."""

    time: int  # Orders them by their first execution.
    count: int = 0
    is_late: bool = False  # It was first reached past the limit on runs.
    # Its first value that had an element: a number, None, a list, or a dictionary of those.
    layout: Any = None
    elements: list[int] = field(default_factory=list)  # Of all its values.
    types: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)  # The dtype and rank of each tensor or array.
    made: list[Making] = field(default_factory=list)
    builds_flow: bool = False
    summaries: list[int] = field(default_factory=list)  # That a call built.
    trained: list[int] = field(default_factory=list)  # The variables that it took gradients of.
    is_sparse: bool = False  # One of those is.
    runs: list[Ran] = field(default_factory=list)
    rounds: list[int] | None = None  # Of a loop that was cut, those that reach all that it reaches.

    def of_its_value(self) -> Note:
        """For a name that is given what this expression gave."""
        return Note(self.time, self.count, self.is_late, self.layout, self.elements, self.types)


@stored
@dataclass
class Slot:
    """A variable of an optimizer's."""

    name: str
    role: str  # As the optimizer calls it.
    of: str  # The variable that it is for, if any.
    optimizer: int


@stored
@dataclass
class Surveyed(Event):
    notes: dict[str, dict[str, Note]]  # By path, and by the node's position in `ast.walk`.
    elements: list[Element]
    slots: list[Slot]
