"""What happens while a test or a script runs."""

from __future__ import annotations

from dataclasses import dataclass, field

from .format import stored
from .values import Value

MAY_SWALLOW = "may swallow"  # Around a check: a broad `except`, `suppress`, a plain thread.
CELL_MARK = "#cell-"  # In the path of a notebook's code, before the number of its cell.

# What a static shape that a check looks at is. Either stands for an inferred one.
INFERRED = "inferred"  # Worked out by a graph, so that it can be unknown or wrong.
DECLARED = "declared"  # Given by the test, or part of a description such as a `TensorSpec`.


@stored
@dataclass
class Place:
    path: str  # Relative to the tree.
    line: int = 0  # A file that was saved has none.
    via: list[int] = field(default_factory=list)  # The lines of the calls that led there.
    unordered: bool = False  # It may be in a loop over a set, or off the main thread.
    part: list[int] = field(default_factory=list)  # Tells apart the events of one statement.

    def at(self, *part: int) -> Place:
        return Place(self.path, self.line, self.via, self.unordered, list(part))

    @property
    def statement(self) -> tuple[str | int, ...]:
        return (self.path, self.line, *self.via)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass
class Event:
    place: Place
    name: str  # Of the assertion, variable or scope, as a person would call it.
    position: int = field(default=-1, init=False)  # Among those of its run. It is not stored.


@stored
@dataclass
class Fetch(Event):
    """One array that a test read out of TensorFlow."""

    # "value" if the test uses it, "effect" if it was run for what it does, and "seen" if it
    # merely passed by, in which case the other side need not have it.
    role: str
    value: Value


@stored
@dataclass(frozen=True)
class Origin:
    """How the source works out an operand."""

    steps: str = ""  # "constant", "fetch", "clock", "?" for unknown, or a digest of several.
    literals: str = ""  # A digest of the constants on the way.
    names: str = ""  # The local names in it.
    calls: str = ""  # The functions of Python and NumPy that it went through.
    tests: str = ""  # For a truth, the comparisons behind it.


@stored
@dataclass
class Check(Event):
    """The smallest thing that an assertion says, in terms that no spelling changes."""

    relation: str
    operands: list[Value]
    origins: list[Origin | None]
    held: bool
    surroundings: list[str]  # What stands between a failure of it and the test's result.
    tolerance: list[float] | None = None  # `rtol` and `atol`.
    searched: str | list[str] | None = None  # The text or the names that were looked through.
    static_shape: str = ""
    handed_down: str = ""  # How the values were worked out that a helper was given.
    mirrored: bool = False  # It compares a value with itself.
    entangled: bool = False  # One operand is worked out from the other.
    not_understood: bool = False
    of_error: bool = False  # It searches the message of the error before it.
    of_library: bool = False
    while_tracing: bool = False
    also: Check | None = None  # The same, put another way.


@stored
@dataclass
class Decision(Check):
    """An `if` of the test, which can be a check, as when it collects what is wrong."""

    on_fetched: bool = False


@stored
@dataclass
class ExpectedError(Event):
    """Each class is given as the names along its ancestry, which both versions share."""

    expected: list[list[str]]
    raised: list[str]
    message: str
    source: str  # What raised it: "op NAME", "line TEXT", "function NAME" or "Python".
    pattern: str = ""
    raised_at: int = 0
    surroundings: list[str] = field(default_factory=list)


@stored
@dataclass
class CaughtError(ExpectedError):
    """By an `except` without which the test would pass too."""


@stored
@dataclass
class AssertOp(Event):
    """One of `tf.debugging.assert_*` and their kin."""

    operands: list[Value]
    may_go: bool  # Eagerly, its branch may not be taken or its library may not need it.


@stored
@dataclass
class FinalValue(Event):
    """Of a variable."""

    value: Value
    changed: bool
    is_tests: bool  # It is not the state of some layer.
    before_reset: Value = None  # What it had changed to when an initializer ran again.


@stored
@dataclass
class GradientCheck(Event):
    shape: list[int]  # Of the output.
    is_told: bool  # The checker was given that shape, as only the old one is.
    is_required: bool
    value: Value = None


@stored
@dataclass
class DeviceScope(Event):
    device: dict[str, str | int]  # The parts of its name.
    in_test: bool
    uses: int


@stored
@dataclass
class GpuRequest(Event):
    """It is read from the source, since without a GPU it may not run."""

    is_sure: bool


@stored
@dataclass
class UnknownShape(Event):
    """A placeholder or a traced argument. One that TensorFlow made for itself has no name."""

    dtype: str
    shape: list[int | None] | None
    entries: list[str]  # The functions to which test code gave it.
    reaches: list[str]  # All code under test that built ops on it.
    uses: int
    first_run: int | None


@stored
@dataclass
class StepValue:
    part: str  # Tells apart the values of one statement.
    name: str
    value: Value  # None for an op.
    is_summary: bool = False


@stored
@dataclass
class Step(Event):
    """Of a script: a run of a session, a read of an eager tensor, or a call of a Keras model."""

    values: list[StepValue]
    eager: bool | None  # None for Keras.
    in_keras: bool = False
    feeds: dict[str, str] = field(default_factory=dict)  # A few numbers, or "#" and a digest.
    run: int = 0
    clock: int = 0  # In lockstep, the updates so far. There "returned" is a function's result.
    cell: int | None = None


@stored
@dataclass
class SavedModel(Event):
    """Its name is "checkpoint" or "SavedModel"."""

    values: dict[str, Value]


@stored
@dataclass
class SavedAs(Event):
    """A `Saver` that was given a dictionary wrote its variables under other names."""

    keys: dict[str, str]  # By the name of the variable.


@stored
@dataclass
class RestoredCheckpoint(Event):
    """The original's last, in a new session once the script has ended."""

    kept: str  # Where a copy of it is.
    error: str


@stored
@dataclass
class Recomputed(Event):
    """What a statement gives from that checkpoint."""

    values: list[StepValue]
