"""One place where a follower is not where its leader was."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from migrator.recording.events import Place
from migrator.verify.compare.lockstep.training import Numbers


class Stage(StrEnum):
    """In the order of one step."""

    READ = "read"
    GRADIENT = "gradient"
    UPDATE = "update"


@dataclass(frozen=True)
class Gap:
    stage: Stage
    clock: int
    name: str  # The original's, by which its own rounding is known.
    error: float  # As a share of the size of what is compared.
    limit: float  # Up to which that is rounding in any model.
    old_place: Place
    new_place: Place | None
    index: tuple[int, ...] | None = None  # Of the worst element.
    old: Any = None  # That element.
    new: Any = None
    factor: float | None = None  # If all elements are off by one.
    summary: str = ""  # If there are no elements to show.
    is_doubt: bool = False
    ends_early: bool = False

    @property
    def key(self) -> str:
        return f"{self.stage} {self.name}"

    @property
    def order(self) -> tuple[int, int]:
        """An update that is left out explains what is read after it."""
        return self.clock, -1 if self.ends_early else list(Stage).index(self.stage)


def worst_of(old: Numbers, new: Numbers, errors: Numbers) -> dict[str, Any]:
    """The fields of a gap that show its values."""
    index = tuple(int(each) for each in np.unravel_index(errors.argmax(), errors.shape))
    shown = {"index": index, "old": old[index].item(), "new": new[index].item()}
    size = float(np.square(old, dtype=float).sum()) if old.dtype.kind == "f" else 0.0
    if not size or not np.isfinite(new).all():
        return shown
    factor = float((old.astype(float) * new).sum()) / size
    is_scaled = np.linalg.norm(new - factor * old) <= 0.05 * np.linalg.norm(new - old)
    return shown | {"factor": factor if is_scaled else None}
