"""The plain types that cross from the checker to reports and the command line."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from migrator.model.results import Mode
from migrator.recording.checkpoints import CheckpointMap

REPEAT_MARK = re.compile(r" \(run \d+\)$")
ORIGINAL_VARIES = "they change when the original is run again"
DEVICES = ("cpu", "gpu", "xla_cpu")

# Called with the test files done, the test files in all, and the one that just finished.
Progress = Callable[[int, int, str], None]
# Given a path and a line, the first line and the text of the statement there.
Statement = Callable[[str, int], tuple[int, str]]
OTHER_SEEDS = (1, 2, 3)  # Under which a conversion that draws random numbers is tried as well.


class VerifyError(Exception):
    """The check could not run. The message names the cause and what to do."""


class Interrupted(KeyboardInterrupt):
    """The user stopped the check. `result` has the verdicts that were reached."""

    def __init__(self, result: "VerifyResult") -> None:
        super().__init__()
        self.result = result


class Verdict(StrEnum):
    """How a test of the old tree compares with its twin in the new one."""

    EQUIVALENT = "equivalent"
    DIFFERENT = "different"
    MISSING = "missing"
    INCONCLUSIVE = "inconclusive"
    SKIPPED = "skipped"
    BASELINE_FAILED = "baseline-failed"
    TIMEOUT = "timeout"
    CRASHED = "crashed"


@dataclass(frozen=True)
class Tolerance:
    """Two numbers agree when `|new - old| <= atol + rtol * size`.

    The size is `|old|`, or the median magnitude of its array if that is larger.
    """

    rtol: float
    atol: float


@dataclass(frozen=True)
class Settings:
    """What to check, where, and how strictly."""

    devices: tuple[str, ...] = ()  # Empty: the CPU, and the GPU too when there is one.
    baseline_python: Path | None = None  # None: the emulated TensorFlow 1.
    timeout: float = 120.0  # Seconds for one test.
    workers: int | None = None  # None: one per core, and one per card.
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)  # By dtype name.
    test_paths: tuple[str, ...] = ()  # Files, folders or test ids, relative to both trees.
    cache: bool = True  # Reuse recordings of the baseline while nothing it read has changed.
    baseline_env: Mapping[str, str] = field(default_factory=dict)  # For the old side alone.
    # NEW is a trial that is to replace OLD: it runs in OLD's surroundings, and as more trials may
    # follow, its verdicts are kept for as long as they hold.
    trial: bool = False
    notes_statements: bool = False  # Which of them ran, for a page that shows that.
    seed: int = 0  # Unless 0, both sides get other draws, the same for the same number.
    old_is_migrated: bool = False  # OLD runs as NEW does, on the installed TensorFlow.
    stand_in_for_old: Path | None = None  # A tree that runs as OLD, in its surroundings.
    recording: Path | None = None  # It answers for OLD, which is then not run.
    commands: tuple[str, ...] = ()  # Such as "train.py --steps 20". They run in this order.
    cwd: str = ""  # Where they run, relative to the trees.
    variables: Mapping[str, str] = field(default_factory=dict)  # New names by old ones.
    find_tests: bool = True  # Without `test_paths`, run each test file beside the commands.
    max_runs: int | None = None  # Stop a script or a notebook after this many session runs.
    shell_lines: bool = False  # Run the shell lines of notebooks.

    def __post_init__(self) -> None:
        """A command that is given again runs again, as to resume. Its text is its id."""
        texts = self.commands
        counts = (texts[:position].count(text) for position, text in enumerate(texts))
        marks = (f" (run {count + 1})" if count else "" for count in counts)
        object.__setattr__(self, "commands", tuple(map(str.__add__, texts, marks)))


@dataclass(frozen=True)
class Observation:
    """One side of a divergence. `path` is relative to that side's tree."""

    path: str
    line: int
    source: str
    what: str  # Such as "assertAllClose" or "fetch".
    value: str = ""
    dtype: str = ""
    shape: tuple[int, ...] | None = None
    cell: int | None = None  # In a notebook, where `line` counts from the top of this cell.


@dataclass(frozen=True)
class Divergence:
    """The first place where the two sides part. A side that has no such step is None."""

    old: Observation | None
    new: Observation | None
    index: tuple[int, ...] | None = None  # Of the worst element.
    old_element: str = ""
    new_element: str = ""
    error: float | None = None  # Absolute, at the worst element.


@dataclass(frozen=True)
class Rewording:
    """An expected error that came, and whose text the migrated test's pattern does not match."""

    path: str
    lines: tuple[int, ...]  # Where the original expects it, and the calls that led there.
    pattern: str
    message: str
    # The line below the `with` at which each side raised it; 0 where a function was handed over.
    old_raised_at: int
    new_raised_at: int


@dataclass(frozen=True)
class Package:
    """One that a test file imports at two versions."""

    name: str
    old: str
    new: str


class Reason(StrEnum):
    """Why the values of a script part."""

    CHANGE = "change"
    ROUNDING = "rounding"  # Rounding errors move the original as far.
    CHANCE = "chance"  # The original does not repeat, or the sides cannot share their draws.


@dataclass(frozen=True)
class Parting:
    """The first fetched value of a script that is out of tolerance, or the first real change."""

    name: str  # Of the tensor.
    step: int  # How often its statement had run, this time included.
    run: int  # The same count over all statements, as `max_runs` has it.
    cause: Reason


@dataclass(frozen=True)
class Curve:
    """A scalar that is fetched again and again. None stands for no value, or no finite one."""

    name: str
    path: str  # With `line` and `cell`, where the original fetches it.
    line: int
    cell: int | None
    steps: tuple[int, ...]  # From 1. A long curve is thinned out.
    old: tuple[float | None, ...]
    new: tuple[float | None, ...]
    parts_at: int | None = None  # The first step that is out of tolerance.


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint or a SavedModel that a script wrote. A side that has none has no path."""

    kind: str  # "checkpoint" or "SavedModel".
    old_path: str
    new_path: str
    tensors: int
    difference: str = ""  # The first; empty if names, shapes, dtypes and values agree.


@dataclass(frozen=True)
class Restore:
    """The migrated code was given a checkpoint that the original wrote."""

    path: str
    computed: int  # Values that both sides then computed from it.
    difference: str = ""  # Empty if it was restored, and those agree.


class Part(StrEnum):
    """Of a model or its training, where a rewrite can part from its original."""

    LAYER = "layer"  # Or a function of the project.
    READ = "read"  # A value that the script reads, where nothing inside the model differs.
    GRADIENT = "gradient"
    UPDATE = "update"
    INITIALIZER = "initializer"
    VARIABLE = "variable"  # It has no partner, or is no longer trainable.
    RANDOM = "random"


@dataclass(frozen=True)
class Culprit:
    """The first place where the two sides part on equal input."""

    part: Part
    name: str
    update: int | None
    old: Observation | None
    new: Observation | None
    cause: str  # The likely one.


@dataclass(frozen=True)
class Pair:
    """A new variable, and the old ones that it holds."""

    old: tuple[str, ...]
    new: str
    layout: str  # "same", "reshaped", "transposed", "lstm" or "gru".


@dataclass(frozen=True)
class Lockstepped:
    """What was done to compare a script step by step from the original's weights."""

    pairs: tuple[Pair, ...]
    only_old: tuple[str, ...]
    only_new: tuple[str, ...]
    updates: int  # That were judged.
    draws: int  # Of random numbers, that were replayed.
    culprit: Culprit | None = None
    runs: tuple[tuple[Observation, Observation], ...] = ()  # Old ones, each with its new statement.
    checkpoints: tuple[CheckpointMap, ...] = ()  # One for each `tf.train.Checkpoint`.


@dataclass(frozen=True)
class ScriptResult:
    """What a script or a notebook has beyond a test."""

    kind: str  # "script" or "notebook".
    path: str
    old_runs: int = 0
    new_runs: int = 0
    stopped: bool = False  # By `max_runs`, so that the verdict covers only those runs.
    cell: int | None = None  # The one that was running when values parted or a side failed.
    parting: Parting | None = None
    curves: tuple[Curve, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    restores: tuple[Restore, ...] = ()
    not_run: tuple[str, ...] = ()  # Shell lines and magics.
    lockstep: Lockstepped | None = None


@dataclass(frozen=True)
class TestResult:
    """The verdict on one test, `dir/x_test.py::Class::test`, or one command, on one device."""

    __test__ = False

    id: str
    device: str
    verdict: Verdict
    reason: str
    divergence: Divergence | None = None
    detail: str = ""  # A traceback, or the stack of each thread of a hang.
    old_outcome: str = ""  # passed, failed, skipped, timeout, crashed; empty if it did not run.
    new_outcome: str = ""
    old_mode: Mode | None = None  # GRAPH: a session, an op outside a function, or a collection.
    new_mode: Mode | None = None
    old_both_modes: bool = False  # It ran in a graph and eagerly too.
    old_used_session: bool = False
    new_used_session: bool = False
    new_graph_at: tuple[str, int] | None = None  # The path and line that first needed a graph.
    old_ran_on: tuple[str, ...] = ()  # The devices on which ops really ran.
    new_ran_on: tuple[str, ...] = ()
    compared: int = 0  # Assertions and fetched values that were compared.
    not_compared: int = 0  # Those left out because they do not repeat.
    packages: tuple[Package, ...] = ()  # Only for a test that differs.
    rewording: Rewording | None = None  # If that is why the migrated test fails.
    draws: bool = False  # It takes random numbers that another seed would change.
    # If asked for, the path, line and column of each statement that ran in test files and scripts.
    statements: tuple[tuple[str, int, int], ...] = ()
    script: ScriptResult | None = None  # For a command or a notebook, whose text is the id.

    @property
    def package_note(self) -> str:
        versions = ", ".join(f"{each.name} {each.old} and {each.new}" for each in self.packages)
        return versions and f"imported at different versions: {versions}"

    @property
    def varies_by_itself(self) -> bool:
        """Its original does not repeat, so it is equivalent only by luck, whatever is changed."""
        return self.verdict is Verdict.INCONCLUSIVE and self.reason.endswith(ORIGINAL_VARIES)

    @property
    def needs_attention(self) -> bool:
        """Whether this makes the command fail. A test that both sides skip does not."""
        return self.verdict not in (Verdict.EQUIVALENT, Verdict.SKIPPED)


@dataclass(frozen=True)
class RefusedConversion:
    """Why a conversion that was tried is held back, in the checker's words."""

    conversion: str  # Of a test or of shared code, as `dir/x_test.py::Class::function`.
    cause: str
    reason: str
    source: str = ""  # The statement at fault, converted if there is such a one.
    detail: str = ""  # The traceback of a failure.
    path: str = ""  # With `line`, where in the original it failed, differed or needed a graph.
    line: int = 0


@dataclass
class VerifyResult:
    """One whole run."""

    old: Path
    new: Path
    baseline: str  # Such as "TensorFlow 1.15.5 on Python 3.7.12".
    target: str
    devices: tuple[str, ...]
    tests: list[TestResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # Such as why the GPU was not tested.
    reused: int = 0  # Recordings of the baseline that came from the cache.
    resumed: int = 0  # Verdicts that came from an earlier run.
    interrupted: bool = False  # Then `tests` has only some of them.
    refused: list[RefusedConversion] = field(default_factory=list)  # By the ladder, in this run.

    def counts(self) -> Counter[Verdict]:
        return Counter(test.verdict for test in self.tests)

    @property
    def is_all_skipped(self) -> bool:
        """Then nothing was compared, and nothing was shown."""
        return all(test.verdict is Verdict.SKIPPED and not test.compared for test in self.tests)

    @property
    def ok(self) -> bool:
        failed = self.interrupted or self.is_all_skipped
        return not failed and not any(test.needs_attention for test in self.tests)
