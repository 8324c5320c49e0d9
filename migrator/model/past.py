"""What earlier runs know of a file."""

from enum import StrEnum

from msgspec import Struct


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
