"""What `.migrator.json` stores of a file of code. docs/formats.md describes the fields."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from migrator.model.results import Finding


class State(StrEnum):
    TO_MIGRATE = "to-migrate"
    MIGRATED = "migrated"
    LEFT_ALONE = "left-alone"


class OpenFinding(Struct, frozen=True, omit_defaults=True):
    """A finding, tied to its statement in the migrated file and not to a line."""

    finding: Finding
    statement: str  # A digest that layout and comments do not change.
    within: str = ""  # The class and function around it.
    is_visible: bool = False  # Its rule finds it in migrated code too, and so can tell its end.


class Undo(Struct, frozen=True, omit_defaults=True):
    """Gives back what a file held, for as long as the migration that changed it is unfinished."""

    of: str  # The digest of the bytes that it applies to.
    options: str  # A digest. Only a run with the same ones may migrate the file anew.
    # Each a range of lines and what stood there, as Latin-1.
    hunks: tuple[tuple[int, int, str], ...] = ()
    is_first: bool = False  # No run had judged the file before.


class FileState(Struct, frozen=True, omit_defaults=True):
    state: State
    why: str = ""  # It was left alone, or could not be migrated.
    digest: str = ""  # Of the code as it was left.
    findings: tuple[OpenFinding, ...] = ()
    left: dict[str, int] | None = None  # Its uses of TensorFlow 1, by cause.
    checkpoints: tuple[dict[str, Any], ...] = ()  # Of a native script, the maps of its variables.
    # The rest is only for a file that was read as TensorFlow 1.
    original: str = ""  # The digest of its code then.
    evidence: tuple[str, ...] = ()  # What it showed of its version then.
    # Marks of lines, which tell how much of an edited file is back as it was.
    removed: str = ""
    added: str = ""
    doubted: str = ""  # Lines that mean another thing on each version, and await `--from`.
    without: tuple[str, ...] = ()  # Rules that were switched off.
    undo: tuple[Undo, ...] = ()  # For what it holds and, during a run, for what it will hold.
