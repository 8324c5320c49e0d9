"""What a recording holds around its events: the file as a whole, and how each test ended."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .format import stored

SCRIPT = "script"  # The name of the one test in the recording of a script.


@stored
@dataclass
class Versions:
    """The first line."""

    format: int
    python: str
    tensorflow: str


@stored
@dataclass
class Gpus:
    places: list[int]  # In CUDA's list. TensorFlow passes over a GPU that is too small.
    is_built_for_one: bool


@stored
@dataclass(frozen=True)
class Collected:
    name: str
    line: int
    alias: str  # The same for two tests that differ only in how their cases were numbered.

    def is_in(self, chosen: list[str] | None) -> bool:
        """It is chosen by `Class`, `Class::test`, `Class::test[1]` and its alias. None is all."""
        parts = self.name.partition("[")[0].split("::")
        names = {self.name, self.alias, *("::".join(parts[: n + 1]) for n in range(len(parts)))}
        return chosen is None or not names.isdisjoint(chosen)


@stored
@dataclass
class Collection:
    tests: list[Collected]


@stored
@dataclass
class Listing:
    # Each test file, and whether it is there for its doctests alone. None without pytest.
    files: dict[str, bool] | None


@stored
@dataclass
class Start:
    name: str


@stored
@dataclass
class Draws:
    """The random numbers of one test."""

    # Of each op with no seed of its own: the graph's seed, the op's seed, and the function.
    seeds: list[list[Any]] = field(default_factory=list)
    reseeded: bool = False  # One of them is not what it would have been.
    eager_ops: int = 0  # With a seed of their own or not.
    graph_ops: int = 0
    in_python: bool = False  # It drew from a generator that only the recorder had seeded.

    @property
    def by_chance(self) -> bool:
        """Whether another seed would change them."""
        return bool(self.seeds or self.in_python)


@stored
@dataclass
class Passes:
    """The modes in which a test ran."""

    used: list[str] = field(default_factory=list)  # Of "graph", "session" and "session-run".
    first_use: tuple[str, int] | None = None  # The path and line of the first of those.
    modes: list[str] = field(default_factory=list)  # Of "graph", "eager" and "traced".
    both_at: tuple[str, int] | None = None  # What ran in a graph and eagerly.
    check_statements: str = ""  # A digest of where it made checks.


@stored
@dataclass
class Placed:
    """Where the ops of one test ran."""

    ran_on: list[str] = field(default_factory=list)
    ops_on_cpu: list[str] = field(default_factory=list)  # When another device was asked for.
    lifted_a_pin: bool = False  # A session would have kept its ops on the CPU.


@stored
@dataclass
class ScriptEnd:
    runs: int
    stopped: bool
    uses_keras: bool
    not_run: list[str]  # Shell lines and magics.
    not_understood: list[str]
    restored: list[str]  # Checkpoints that were there before it started.
    saved_outside: list[str]  # Folders in which both sides, and any later run, will look.
    resumed_from: list[str]  # Such folders, from which it restored what it found.
    seeds: dict[str, str]  # What it gave Python's and NumPy's generators, by place.
    string_hash: int


@stored
@dataclass
class Ending:
    """Of a test, or without a `Start` of a file that could not be collected."""

    outcome: str  # passed, failed or skipped; the checker adds timeout and crashed.
    message: str = ""
    detail: str = ""
    seconds: float = 0.0
    passes: Passes = field(default_factory=Passes)
    placed: Placed = field(default_factory=Placed)
    draws: Draws = field(default_factory=Draws)
    statements: list[tuple[str, int, int]] = field(default_factory=list)  # Path, line, column.
    scrambled: int = 0  # Arrays that a probe changed.
    expected_output: list[Any] = field(default_factory=list)  # Of a doctest's examples.
    script: ScriptEnd | None = None


@stored
@dataclass
class Inputs:
    """What a run read. A folder that ends in a separator counts for what it lets be imported."""

    paths: list[str]  # Files and folders, present or not.
    complete: bool  # Otherwise it may have read others too.
    imported_from_outside: list[str]
    packages: dict[str, str]  # With their versions.


@stored
@dataclass
class Done:
    """The last line."""

    inputs: Inputs
    lost_device: bool  # The process did not find the device that it was to run on.
