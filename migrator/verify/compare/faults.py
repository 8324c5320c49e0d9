"""What is wrong between a step of the original and the migrated test."""

from collections.abc import Hashable
from dataclasses import dataclass

from migrator.recording.events import (
    Event,
)
from migrator.verify.compare.values import Difference

Site = tuple[Hashable, ...]


@dataclass(frozen=True)
class Fault:
    """Why a new step does not stand for an old one."""

    reason: str
    difference: Difference | None = None
    in_text: bool = False  # It is in the text of the test, so no repeat could excuse it.
    unproven: bool = False  # Nothing shows that the two are alike, nor that they differ.

    @property
    def is_doubt(self) -> bool:
        return self.unproven or bool(self.difference and self.difference.may_be_noise)


def doubt(reason: str) -> Fault:
    return Fault(reason, in_text=True, unproven=True)


@dataclass(frozen=True)
class Mismatch:
    old: Event | None
    new: Event | None
    fault: Fault


def site(event: Event) -> Site:
    return type(event).__name__, *event.place.statement, None, *event.place.part
