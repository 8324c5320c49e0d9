"""What the checker asks of the recorder."""

from __future__ import annotations

from dataclasses import dataclass, field

from .checkpoints import CheckpointMap
from .format import stored
from .lockstep import Lockstep, Replay
from .survey import Survey

# Importing a test file may take this long even under a shorter timeout.
IMPORT_SECONDS = 20.0

MAGIC = "_migrator_magic"  # What a cell calls in place of a line that is not Python.

DEFAULT_NAMING = {
    "python_files": ["test_*.py", "*_test.py"],
    "python_classes": ["Test"],
    "python_functions": ["test"],
}

# How random ops that have no seed of their own are seeded.
SHARED_DRAWS = "shared"  # As TensorFlow 2 does, on every version.
OWN_DRAWS = "own"  # As the version itself does.
OTHER_DRAWS = "other"  # Differently on purpose, to show which values depend on them.
EQUAL_DRAWS = "equal"  # All alike, those with a seed too, to show whether a test would notice.


@stored
@dataclass(frozen=True)
class Script:
    """Runs `module` or `cells` if there are any, and otherwise the job's file."""

    arguments: list[str] = field(default_factory=list)
    module: str = ""
    cells: list[tuple[int, str]] | None = None  # Each one's number and Python.
    shell_lines: bool = False
    max_runs: int | None = None
    restore: str = ""  # A checkpoint to compute from at the end, in place of the script's own.
    cwd: str = ""  # Where it runs, relative to the tree.
    lockstep: Lockstep | None = None
    survey: Survey | None = None
    conversions: list[CheckpointMap] = field(default_factory=list)  # For the checkpoints it finds.
    notes_statements: bool = False


@stored
@dataclass(frozen=True)
class Job:
    """Run one test file in a process of its own. Tests are named `Class::test`."""

    root: str
    file: str
    device: str = "cpu"
    timeout: float = 120.0
    only: list[str] | None = None  # Names or aliases of the tests to run; None is all.
    timeouts: dict[str, float] = field(default_factory=dict)  # Shorter ones, by test.
    done: list[str] = field(default_factory=list)  # Left out: they ran before a crash.
    action: str = "run"  # Or "collect", "list" for the test files, or "probe" for the devices.
    folders: list[str] = field(default_factory=list)  # Where to list, if not where pytest would.
    left_out: str = ""  # A folder in the tree that a listing passes over.
    settings_folder: str = ""  # That of pytest's settings, relative to `root`.
    # What tests are called, for a runner that finds no settings there that it can read.
    naming: dict[str, list[str]] = field(default_factory=DEFAULT_NAMING.copy)
    only_doctests: bool = False  # pytest takes the file for no test module.
    draws: str = SHARED_DRAWS
    redraw: int = 0  # Which of the other draws.
    python_seed: int = 0  # Added to the seed that Python's and NumPy's generators are given.
    replay: dict[str, list[list[int]]] = field(default_factory=dict)  # Seeds, by test.
    replayed: dict[str, Replay] = field(default_factory=dict)  # Random numbers, by test.
    nudge: int = 0  # If not 0, the seed of the rounding errors that are added on purpose.
    last_places: int = 0  # How large those are.
    rehashed: bool = False  # Python hashes strings in another way.
    # Probes, by test: the values to scramble as they are fetched, or the check to fail.
    scrambled: dict[str, list[str]] = field(default_factory=dict)
    upwards: bool = False  # Scramble to larger values, and leave signs and order alone.
    tripped: dict[str, tuple[str, int]] = field(default_factory=dict)  # Its file and line.
    keep_all_values: bool = False
    notes_statements: bool = False  # Record which of them each test runs.
    card: str = ""  # The GPU to use.
    as_written: bool = False  # On a device, keep the test's own pins and TensorFlow's defaults.
    tf32: bool = False  # Leave TensorFloat-32 as TensorFlow has it.
    origin: str = ""  # The folder that `root`, a copy, stands in for.
    folder: str = ""  # Where the recording goes.
    script: Script | None = None  # If the file is no test file.

    def timeout_of(self, test: str | None) -> float:
        return min(self.timeout, self.timeouts.get(test or "", self.timeout))
