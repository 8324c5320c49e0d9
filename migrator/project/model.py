"""The plain types of a whole migration."""

import marshal
import zlib
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct, field

from migrator.model.decisions import Decision
from migrator.model.ids import (
    join_id,
)
from migrator.model.results import FileResult, Finding
from migrator.model.states import FileState


def tests_held_back(files: list[FileResult], decisions: frozenset[Decision]) -> list[str]:
    """The tests to which a decision still applies, because their source is unchanged."""
    return [
        name
        for file in files
        for test in file.tests
        if (name := join_id(file.path, test.name), test.digest) in decisions
    ]


class Kind(Enum):
    """What is at a path of a tree."""

    PYTHON = auto()
    NOTEBOOK = auto()
    OTHER = auto()  # Copied as it is.
    LINK = auto()
    FOLDER = auto()


class Entry(Struct, frozen=True):
    """One path of a tree, relative to it and with forward slashes."""

    path: str
    kind: Kind
    mode: int = 0o644
    problem: str = ""  # Why a folder could not be listed.
    is_excluded: bool = False


def pack(data: bytes | None) -> bytes | None:
    """A tree's output is held whole until it is written."""
    return None if data is None else zlib.compress(data, 1)


class Outcome(Struct):
    """A result, with the bytes to write for it."""

    result: FileResult
    packed_output: bytes | None = None  # From `pack`. None: the original bytes.
    read_digest: str = ""  # Of the bytes that `output` was made from.
    packed_texts: bytes | None = None
    # Only a support module comes or goes.
    is_new: bool = False
    is_removed: bool = False
    state: FileState | None = None  # What to remember, if the rules have been over it.
    is_written: bool = False  # By the unfinished migration that this one does anew.

    @property
    def is_pending(self) -> bool:
        """Whether writing in place would change the file."""
        return self.packed_output is not None and not self.is_written

    @property
    def output(self) -> bytes | None:
        return None if self.packed_output is None else zlib.decompress(self.packed_output)

    def pack_texts(self) -> None:
        """Only the HTML report needs the result's texts, and they would be most of the memory."""
        self.packed_texts = pack(marshal.dumps((self.result.before, self.result.after)))
        self.result.before = self.result.after = ""

    def unpack_texts(self) -> None:
        if self.packed_texts:
            self.result.before, self.result.after = marshal.loads(
                zlib.decompress(self.packed_texts)
            )


class Migration(Struct):
    """What a run did or, if nothing was `written`, would do."""

    root: Path  # The folder that the paths of `files` are relative to, as the user spelled it.
    destination: Path | None
    files: list[FileResult]
    written: bool = False
    pending: list[str] = field(default_factory=list)  # Not, or not yet, as the migration has them.
    ignored: list[str] = field(default_factory=list)  # In the source, and not carried over.
    foreign: list[str] = field(default_factory=list)  # Code in the destination alone, left there.
    edited: list[str] = field(default_factory=list)  # By hand, since their present migration.
    held_back: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)  # Support modules that nothing uses.
    errors: list[str] = field(default_factory=list)  # Files that could not be written.
    is_contradicted: bool = False  # `--verify` ran it, and not all was equivalent.

    @property
    def leaves_nothing(self) -> bool:
        return not (self.findings or self.errors or self.is_contradicted)

    @property
    def findings(self) -> list[tuple[FileResult, Finding]]:
        return [(file, finding) for file in self.files for finding in file.findings]

    @property
    def requirements(self) -> list[str]:
        return sorted({name for file in self.files for name in file.requirements})
