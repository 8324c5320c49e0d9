"""The two sides of a check, and the devices that both can use."""

import importlib.util
import itertools
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from migrator.recorder.protocol import Job
from migrator.verify.model import DEVICES, Settings, VerifyError
from migrator.verify.side import Side


@contextmanager
def workspace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="migrator-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


class Checker:
    """Holds the warm parents; `close` ends them and everything they started."""

    def __init__(self, old: Path, new: Path, settings: Settings) -> None:
        for module in ("tensorflow", "numpy"):
            if importlib.util.find_spec(module) is None:
                raise VerifyError(
                    f"verify runs the migrated tests on TensorFlow 2, and {module} is not "
                    f"installed for {sys.executable}. Install migrator with its `verify` extra, "
                    "or run: pip install tensorflow tf-keras pytest"
                )
        if unknown := set(settings.devices) - set(DEVICES):
            raise VerifyError(f"no device {min(unknown)!r}; there are {', '.join(DEVICES)}")
        python = _executable(settings.baseline_python) if settings.baseline_python else None
        self.old = Side(old, python, embedded=python is None)
        self.new = Side(new, None)
        self.settings = settings
        self._cards: list[str] = []
        self._turns = itertools.count()

    def close(self) -> None:
        self.old.close()
        self.new.close()

    def job(self, file: str, device: str, only: list[str] | None, turn: int | None = None) -> Job:
        """The old side's job. `turn` picks the card, and moves on by itself if not given."""
        card = ""
        if device == "gpu" and self._cards:
            card = self._cards[(next(self._turns) if turn is None else turn) % len(self._cards)]
        return Job(str(self.old.root), file, device, self.settings.timeout, only, card=card)

    def choose_devices(self) -> tuple[tuple[str, ...], list[str]]:
        """The devices to test, and a note if the GPU is not among them by default."""
        asked = tuple(dict.fromkeys(self.settings.devices))
        if asked and "gpu" not in asked:
            return asked, []
        obstacle = self._gpu_obstacle()
        if obstacle and asked:
            raise VerifyError(f"cannot test on the GPU: {obstacle}")
        if obstacle:
            return ("cpu",), [f"The GPU was not tested: {obstacle}."]
        return asked or ("cpu", "gpu"), []

    def _gpu_obstacle(self) -> str | None:
        if not _has_gpu_driver():
            return "this machine has no GPU driver"
        for side, name in ((self.new, "{}"), (self.old, "the baseline, {},")):
            with workspace() as folder:
                found = side.record(Job(str(side.root), "", "gpu", action="probe"), folder).devices
            count = found.get("kinds", []).count("gpu")
            if not count:
                is_built = found.get("built_for_gpu", True)
                cause = "sees no GPU" if is_built else "was built without GPU support"
                return f"{name.format(side.describe())} {cause}"
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        self._cards = visible.split(",")[:count] if visible else [str(n) for n in range(count)]
        return None


def _has_gpu_driver() -> bool:
    """False only where it is certain, which saves starting TensorFlow to ask."""
    nodes = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")
    return sys.platform != "linux" or any(map(os.path.exists, nodes))


def _executable(given: Path) -> Path:
    """Absolute, with links left alone: a virtual environment is known by its link's place."""
    for candidate in (given.expanduser(), given.expanduser() / "bin" / "python"):
        if found := shutil.which(candidate):
            return Path(os.path.abspath(found))
    if given.is_file() and os.access(given, os.X_OK):
        return Path(os.path.abspath(given))
    raise VerifyError(
        f"{given}: no such Python; `python -m migrator baseline` builds one and prints its path"
    )
