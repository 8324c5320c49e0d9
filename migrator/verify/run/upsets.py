"""The ways in which a test or a command is run again, to see what that changes."""

from dataclasses import dataclass, field, replace

from migrator.recording.job import EQUAL_DRAWS, OTHER_DRAWS, Job
from migrator.recording.lockstep import Replay


@dataclass(frozen=True)
class Upset:
    """One that does not depend on what the other side did."""

    redraw: int | None = None  # Which other seeds the random ops get.
    python_seed: int = 0  # Likewise for Python and NumPy.
    equal_seeds: bool = False
    replayable: bool = False  # Unseeded random ops give numbers that the other side can be given.
    nudge: int = 0  # The seed of rounding errors that are added on purpose.
    last_places: int = 0  # How large those are.
    rehashed: bool = False
    as_written: bool = False  # With the code's own pins to a device.
    tf32: bool = False
    on_cpu: bool = False

    def applied_to(self, job: Job) -> Job:
        if self.redraw is not None:
            job = replace(job, draws=OTHER_DRAWS, redraw=self.redraw)
        return replace(
            job,
            draws=EQUAL_DRAWS if self.equal_seeds else job.draws,
            python_seed=job.python_seed + self.python_seed,
            replayed=dict.fromkeys(job.only or (), Replay()) if self.replayable else job.replayed,
            nudge=self.nudge,
            last_places=self.last_places,
            rehashed=self.rehashed,
            as_written=self.as_written,
            tf32=self.tf32,
            device="cpu" if self.on_cpu else job.device,
        )


PLAIN = Upset()
AS_WRITTEN = Upset(as_written=True)
REPLAYABLE = Upset(replayable=True)
ON_CPU = Upset(on_cpu=True)


@dataclass(frozen=True)
class Probes:
    """By test, the values to scramble as they are fetched, or the check to fail."""

    scrambled: dict[str, list[str]] = field(default_factory=dict)
    tripped: dict[str, tuple[str, int]] = field(default_factory=dict)
    upwards: bool = False
    whole_file: bool = False
