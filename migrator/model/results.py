"""What the migration of one file gives."""

from enum import StrEnum

from msgspec import Struct, field

from migrator.model.fixtures import FixtureUse
from migrator.model.past import Recollection


class Status(StrEnum):
    """What a migration did with a file."""

    CHANGED = "changed"
    UNCHANGED = "unchanged"
    COPIED = "copied"  # Not Python source, or excluded.
    KEPT = "kept"  # The destination holds a person's work.
    FAILED = "failed"  # Could not be read or rewritten; copied untouched.


class Mode(StrEnum):
    """How a migrated test runs."""

    EAGER = "eager"
    GRAPH = "graph"


class Rung(StrEnum):
    """How far a test was converted."""

    BOLD = "bold"  # It can be written, and only running it can show that it is right.
    PROVED = "proved"
    DEFAULT = "default"


class Change(Struct, frozen=True):
    """One rewrite. Lines count from 1 and include both ends."""

    rule: str
    line: int
    end_line: int
    new_line: int
    new_end_line: int
    cell: int | None = None


class Finding(Struct, frozen=True, omit_defaults=True):
    """Something left for a person: the cause and what to do, at a line of the original."""

    line: int
    rule: str
    message: str
    cell: int | None = None
    cause: str = ""  # A stable code, where the rule has several kinds of finding.
    tests: tuple[str, ...] = ()  # Those whose run showed it, if only a run can.


class TestMode(Struct, frozen=True):
    """The mode chosen for one test, named `Class::test` or `test`, and why."""

    __test__ = False

    name: str
    line: int
    mode: Mode
    reason: str
    digest: str  # Of the test's original source.
    converted: bool = False  # `Options.eager` rewrote it, so it can be held back.
    cause: str = ""  # A stable code for why it stays in a graph.
    refusal: str = ""  # If `Options.eager` declined it: "unwritable" or "unproved".
    cause_place: tuple[str, int] | None = None  # The path and line of the cause.
    cause_function: str = ""  # The function there, if it is not the test itself.
    rung: Rung = Rung.DEFAULT
    reach: str = ""  # For a bold conversion: a digest of all the code that it can reach.
    end_line: int = 0
    cell: int | None = None
    cause_cell: int | None = None
    both_modes: bool = False  # It has a graph pass and an eager one, and so it has no `cause`.
    # If `--verify` held it back: the name and digest of the conversion, its own or a shared one.
    held_as: tuple[str, str] | None = None
    suspect: str = ""  # Then, what in a library that it may call needs a graph.


class SharedConversion(Struct, frozen=True):
    """A converted helper, or a `setUp` that no longer pins its class. It is named as a test is.

    Holding it back takes the conversions of its users with it.
    """

    name: str
    line: int
    digest: str
    rung: Rung
    reach: str
    users: tuple[str, ...]  # The tests of its file that run it, converted or not.


class SharedHelper(Struct, frozen=True):
    """A definition that the support module at `path` must hold."""

    path: str
    name: str
    code: str  # Indented by four spaces.
    imports: tuple[str, ...]  # The statements that it needs at the top of the module.


class GraphFunction(Struct, frozen=True):
    """A public function of a library, or `Class.method`, that works only in graph mode."""

    name: str
    line: int
    cause: str  # A stable code.
    reason: str


class ReplacedRun(Struct, frozen=True):
    """A run of a session, at a line of the original, and the function that is called instead."""

    line: int
    path: str  # Where that is defined.
    function: str


class FileResult(Struct):
    """The migration of one file. `path` is relative to the tree, with forward slashes."""

    path: str
    status: Status
    before: str = ""
    after: str = ""
    changes: list[Change] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    tests: list[TestMode] = field(default_factory=list)
    shared: list[SharedConversion] = field(default_factory=list)
    fixture_uses: list[FixtureUse] = field(default_factory=list)  # Only with `Options.eager`.
    hoped_uses: list[FixtureUse] = field(default_factory=list)  # If every conversion had run.
    requirements: list[str] = field(default_factory=list)  # Packages the result now needs.
    helpers: list[SharedHelper] = field(default_factory=list)
    graph_functions: list[GraphFunction] = field(default_factory=list)
    left: dict[str, int] = field(default_factory=dict)  # Its uses of TensorFlow 1, by cause.
    signatures: list[str] = field(default_factory=list)  # The public names that take others now.
    replaced_runs: list[ReplacedRun] = field(default_factory=list)
    left_alone: str = ""  # Why it is taken for TensorFlow 2, if it is.
    judged: Recollection = Recollection()  # `OLD` if it was read as TensorFlow 1.
