"""The two sides of a check, and the devices that both can use."""

import importlib.util
import itertools
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from migrator.knowledge.install_advice import install_advice
from migrator.recording.job import Job
from migrator.recording.records import Gpus
from migrator.verify.baseline.behaviour import Baseline
from migrator.verify.baseline.live import LiveBaseline
from migrator.verify.baseline.recorded import RecordedBaseline
from migrator.verify.check.trial import Trial
from migrator.verify.model import DEVICES, Settings, VerifyError
from migrator.verify.run.copies import Copies
from migrator.verify.run.finder import Finder, Listed
from migrator.verify.run.gpus import may_have_gpu
from migrator.verify.run.named_python import executable, variables_for
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side
from migrator.verify.run.tree_files import workspace
from migrator.verify.run.upsets import Upset
from migrator.verify.stored.folder import StoredRecording

_NO_DRIVER = "this machine has no GPU driver"
_SEEDS_OF_REPEATS = 100  # Past those with which a doubtful original is run again.


class Checker:
    """Holds the warm parents; `close` ends them and everything they started."""

    def __init__(self, old: Path, new: Path, settings: Settings) -> None:
        for module in ("tensorflow", "numpy"):
            if importlib.util.find_spec(module) is None:
                raise VerifyError(
                    f"verify runs the migrated tests on TensorFlow 2, and {module} is not "
                    f"installed for {sys.executable}. Install migrator with its `verify` extra, "
                    f"or run: {install_advice(['tensorflow', 'tf-keras', 'pytest'])}"
                )
        if unknown := set(settings.devices) - set(DEVICES):
            raise VerifyError(f"no device {min(unknown)!r}; there are {', '.join(DEVICES)}")
        python = executable(settings.baseline_python) if settings.baseline_python else None
        asked = settings.baseline_env
        self.settings = settings
        self.stored = None
        if settings.recording:
            is_gone = old == new or settings.old_is_migrated
            self.stored = StoredRecording(settings.recording, None if is_gone else old)
        old_copies, new_copies = self._copies(old, new)
        shares = settings.workers is not None
        self.old = Side(
            old_copies,
            python,
            embedded=python is None and not settings.old_is_migrated,
            variables=variables_for(python, asked) if python else asked,
            shares_cards=shares,
        )
        self.new = Side(
            new_copies,
            None,
            shares_cards=shares,
            notes_statements=settings.trial or settings.notes_statements,
        )
        self.trial = Trial() if settings.trial else None
        self._cards: list[str] = []
        self._turns = itertools.count()
        self.look_in(())

    @property
    def series(self) -> str:
        """Names these trials; empty for a single check."""
        return str(self.new.root) if self.trial else ""

    @property
    def is_emulated(self) -> bool:
        return self.old.embedded and not self.stored

    def describe_baseline(self) -> str:
        return (
            f"a recording of {self.stored.manifest.baseline}"
            if self.stored
            else self.old.describe()
        )

    def baseline_of(self, job: Job, folder: Path, cache: RecordingCache | None = None) -> Baseline:
        if self.stored:
            return RecordedBaseline(self.stored, job, folder, self.settings.seed)
        return LiveBaseline(self.old, job, folder, cache)

    def start(self) -> None:
        """Each side loads while the other does."""
        for side in (self.new,) if self.stored else (self.new, self.old):
            side.interpreter().start()

    def look_in(self, paths: Sequence[str], beside: Path | None = None) -> None:
        """Says where the tests are. As with pytest, that also decides whose settings count."""
        kept = self.stored.manifest if self.stored else None
        self.finder = Finder(
            self.old,
            self.new,
            paths,
            beside or self.new.root,
            self.settings.timeout,
            Listed(kept.files, kept.passed_over) if kept else None,
        )

    def turn_to(self, old: Path, new: Path) -> None:
        """Goes on with other trees, or with these as they now are, and keeps the warm parents."""
        for side, copies in zip((self.old, self.new), self._copies(old, new), strict=True):
            side.copies.close()
            side.copies = copies
        if not self.settings.trial:  # Each round of a series runs some of the same tests.
            self.look_in(())

    def _copies(self, old: Path, new: Path) -> tuple[Copies, Copies]:
        if self.stored and old == new:  # Only the recording knows what the package was called.
            is_package = (new / "__init__.py").exists()
            place = new.with_name(Path(self.stored.manifest.name).name) if is_package else new
            return Copies(new, new, new), Copies(new, place, new)
        # Under its own name, a package would leave its tests to import the original.
        renamed = old.name != new.name and all((t / "__init__.py").exists() for t in (old, new))
        place = old if renamed or self.settings.trial else new
        return Copies(self.settings.stand_in_for_old or old, old, new), Copies(new, place, old)

    def stop(self) -> None:
        """Ends every process, so that no thread is left waiting for a job."""
        self.old.stop()
        self.new.stop()

    def close(self) -> None:
        self.stop()
        self.old.copies.close()
        self.new.copies.close()

    def job(self, file: str, device: str, only: list[str] | None, turn: int | None = None) -> Job:
        """The old side's job. `turn` picks the card, and moves on by itself if not given."""
        card = ""
        if device == "gpu" and self._cards:
            card = self._cards[(next(self._turns) if turn is None else turn) % len(self._cards)]
        job = Job(str(self.old.root), file, device, self.settings.timeout, only, card=card)
        job = self.finder.with_settings(job)
        return reseeded(job, self.settings.seed)

    def choose_devices(self) -> tuple[tuple[str, ...], list[str]]:
        """The devices to test, and a note if the GPU is not among them by default."""
        asked = tuple(dict.fromkeys(self.settings.devices))
        if asked and "gpu" not in asked:
            return asked, []
        obstacle = self._gpu_obstacle() if asked or may_have_gpu() else _NO_DRIVER
        if obstacle and asked:
            raise VerifyError(f"cannot test on the GPU: {obstacle}")
        if obstacle:
            return ("cpu",), [f"The GPU was not tested: {obstacle}."]
        return asked or ("cpu", "gpu"), []

    def _gpu_obstacle(self) -> str | None:
        sides = [(self.new, "{}"), (self.old, "the baseline, {},")]
        for side, name in sides[:1] if self.stored else sides:
            with workspace() as folder:
                probe = side.record(Job(str(side.root), "", "gpu", action="probe"), folder)
            if probe.problem:
                raise VerifyError(
                    f"{name.format(side.describe())} failed to open the GPU, which may be full or "
                    f"broken: {probe.problem.message}. `--device cpu` leaves it out\n"
                    f"{probe.problem.detail}".rstrip()
                )
            found = probe.gpus or Gpus([], True)
            if not found.places:
                cause = "sees no GPU" if found.is_built_for_one else "was built without GPU support"
                return f"{name.format(side.describe())} {cause}"
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        self._cards = [visible.split(",")[n].strip() if visible else str(n) for n in found.places]
        return None


def reseeded(job: Job, seed: int) -> Job:
    return Upset(_SEEDS_OF_REPEATS + seed, seed).applied_to(job) if seed else job


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
