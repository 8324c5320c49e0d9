"""What the files of a recording hold beside the events."""

from typing import Annotated

from msgspec import Meta, Struct, field

FORMAT = 1
MANIFEST = "recording.json"
SUFFIX = ".zip"
TESTS, COMMANDS = "tests", "commands"  # Folders.
INDEX = "index.json"
WRITTEN = "written/"  # In an archive, the files that a command left for later ones.
RESTORED = "restored/"  # And the checkpoint that the migrated command has to restore.
TREE = "<tree>"  # Stands for the folder in which a command ran.

Offset = Annotated[int, Meta(ge=0)]  # Of a run's first line among the events.


class Versioned(Struct):
    format: int


class Manifest(Versioned):
    baseline: str  # Such as "TensorFlow 1.15.5 on Python 3.7.12".
    name: str  # Of the original's folder, which is that of its package if it is one.
    is_whole: bool = False  # It has every test file that pytest found.
    files: dict[str, bool] = field(default_factory=dict)  # True: only for its doctests.
    passed_over: list[str] = field(default_factory=list)  # Named as tests, and not collected.
    commands: list[str] = field(default_factory=list)  # In their order.
    cwd: str = ""  # Where they ran.
    notebooks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Index(Versioned):
    """Of the archive of one test file or command."""

    made_from: dict[str, str]  # The digest of each file of the tree that the original read.
    packages: dict[str, str]
    # By question, and then by test.
    answers: dict[str, dict[str, Offset]]
    # By `path:line`, the first line and the text of the statement there.
    statements: dict[str, tuple[int, str]]


class TestsIndex(Index):
    only: list[str] | None  # The tests that were chosen, if not all.
    # By device: the name, line and alias of each. None where it could not be collected.
    collected: dict[str, list[tuple[str, int, str]] | None]
    need_the_cpu: dict[str, list[str]]


class CommandIndex(Index):
    after: list[str]  # The commands that ran before it.
    max_runs: int | None
    shell_lines: bool
    may_order_by_hash: bool
    left_out: list[str]  # Files that it wrote, and that a recording may not hold.
    failed_in_cell: int | None
    rounding: dict[str, float]  # How far it moves each value, gradient and update in one step.
