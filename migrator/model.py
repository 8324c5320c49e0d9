"""The plain types that cross from the codemod to projects and reports."""

import re
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct, field

# The file name of a support module. `stem` is that of the main one in its folder.
SUPPORT_MODULE = re.compile(r"(?P<stem>_tf1_(?:\w+_)?support)(?:_[a-z]\w*)?\.py")


def is_support_module(path: str) -> bool:
    return bool(SUPPORT_MODULE.fullmatch(path.rpartition("/")[2]))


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


class Want(StrEnum):
    """What a test needs of a fixture or hook of pytest that uses TensorFlow."""

    NOTHING = "nothing"  # It is converted, and is right whether that runs or not.
    EAGER = "eager"  # It is converted, so that must run without a graph for it.
    EAGER_FOR_ALL = "eager-for-all"  # The same, of one that cannot tell its tests apart.
    GRAPH = "graph"  # It has a pin that can be seen at run time.
    AS_IT_IS = "as-it-is"


class Fate(StrEnum):
    """What `--eager` does with such a fixture or hook."""

    FREED = "freed"  # It loses its pin, graph and session, and goes if that was all.
    FOLLOWS = "follows"  # It takes the mode of each test.
    IN_THE_WAY = "in-the-way"  # It stays, and so do the tests that want it eager.


class FixtureUse(NamedTuple):
    """Fixtures are named `path::Class::function`."""

    fixture: str
    want: Want
    through: str = ""  # The fixture that asks for it, if the test does not.


class Past(StrEnum):
    """What earlier runs know of a file as it now stands."""

    WAITING = "waiting"  # None has judged it, so it is judged by its project as that was before.
    OLD = "old"  # It was read as TensorFlow 1, and is still or again as it was then.
    PARTLY = "partly"  # It was migrated without some of the rules, and edited since.
    MIGRATED = "migrated"
    LEFT_ALONE = "left-alone"
    ASKED = "asked"  # A `version` finding awaits its answer.
    NEW = "new"  # It came after its folder was migrated.
    UNCLEAR = "unclear"  # It came during the migration, or was replaced whole.


class Recollection(Struct, frozen=True):
    """A file's past, as a run is told it or leaves it."""

    past: Past = Past.WAITING
    why: str = ""  # It was left alone.
    evidence: tuple[str, ...] = ()  # The signs of its version before it was migrated.
    doubted: frozenset[str] = frozenset()  # Marks of lines that may be TensorFlow 1 again.
    is_edited: bool = False  # Since it was migrated.
    is_stated: bool = False  # `--from` was given, which settles what was in doubt.


class NewMessage(NamedTuple):
    """A pattern for an error that TensorFlow has reworded, and the string that it replaces."""

    place: str  # `path::Class::function`.
    old: str
    number: int  # How many strings there have that text before it.
    new: str


class Options(Struct, frozen=True):
    """What to migrate, and how far."""

    eager: bool = False
    only: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()
    # `(path::Class::test, digest)` of tests that `eager` leaves at the default level.
    held_back: frozenset[tuple[str, str]] = frozenset()
    # `(path::Class::test, reach)` of the bold conversions that were found equivalent.
    bold: frozenset[tuple[str, str]] = frozenset()
    # `(path::fixture, fate)`: what a file is told of one that other files define or use.
    fates: frozenset[tuple[str, Fate]] = frozenset()
    lists_graph_functions: bool = False  # It takes reading the library, so only for a report.
    try_bold: bool = False  # Write every bold conversion that is not held back, to test it.
    untested: frozenset[str] = frozenset()  # Files that no test of this `--verify` can run.
    written_for: str | None = None  # "tf1" or "tf2", where the code's evidence does not say.
    python: str | None = None  # "2" or "3", likewise.
    inline_helpers: bool = False
    messages: frozenset[NewMessage] = frozenset()
    # The name of the folder that is migrated. None where no support module can be written.
    tree: str | None = None

    def applies(self, rule: str) -> bool:
        return rule not in self.skip and (not self.only or rule in self.only)

    def tries_bold_in(self, path: str) -> bool:
        return self.try_bold and path not in self.untested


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
    left_alone: str = ""  # Why it is taken for TensorFlow 2, if it is.
    judged: Recollection = Recollection()  # `OLD` if it was read as TensorFlow 1.


RECORD_NAME = ".migrator.json"
