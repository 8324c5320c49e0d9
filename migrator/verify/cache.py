"""Keeps recordings of the baseline for as long as nothing that they depend on changes.

A recording depends on the job, the interpreter, the environment, the recorder, the names of all
files in the tree, the content of those that are not Python source, and every file, inside the
tree or out, that the run imported or opened.
"""

import hashlib
import json
import os
import shutil
import stat
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from platformdirs import user_cache_path

from migrator.recorder.protocol import EVENTS, VALUES, Job
from migrator.verify.discovery import files_under
from migrator.verify.interpreter import BOOT, Interpreter

MAX_RECORDING_BYTES = 128 << 20
MAX_CACHE_BYTES = 2 << 30
_HASHED_UP_TO_BYTES = 8 << 20  # A larger file is known by its size and times.
_DEPENDENCIES = "dependencies.json"
_SHELL_BOOKKEEPING = {"_", "OLDPWD", "PWD", "SHLVL", "COLUMNS", "LINES"}


class RecordingCache:
    """For one run over one tree. A cache that cannot be read or written is simply not there."""

    def __init__(self, root: Path, beside: Path) -> None:
        self.hits = 0
        self._root = root
        self._folder = user_cache_path("migrator") / "recordings"
        self._started = time.time_ns()
        # Taken before any test runs, so that an edit made meanwhile is not mistaken for seen.
        self._tree = {str(path): _content(path) for path in files_under(root, leaving_out=beside)}
        self._outside: dict[str, str] = {}

    def restore(self, job: Job, interpreter: Interpreter, folder: Path) -> bool:
        entry = self._entry(job, interpreter)
        try:
            stored = json.loads((entry / _DEPENDENCIES).read_bytes())
            if stored["tree"] != self._tree_digest or any(
                self._state(path) != state for path, state in stored["files"].items()
            ):
                return False
            for name in (EVENTS, VALUES):
                shutil.copyfile(entry / name, folder / name)
            if stored["recording"] != _recording_digest(folder):
                raise ValueError("damaged, or replaced while it was being copied")
            os.utime(entry)
        except (OSError, ValueError, KeyError, TypeError):
            for name in (EVENTS, VALUES):
                (folder / name).unlink(missing_ok=True)
            return False
        self.hits += 1
        return True

    def store(self, job: Job, interpreter: Interpreter, folder: Path, inputs: list[str]) -> None:
        with suppress(OSError):
            size = sum((folder / name).stat().st_size for name in (EVENTS, VALUES))
            if size > MAX_RECORDING_BYTES or any(map(self._changed_during_run, inputs)):
                return
            stored = {
                "tree": self._tree_digest,
                "files": {path: self._state(path) for path in inputs},
                "recording": _recording_digest(folder),
            }
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=self._folder))
            for name in (EVENTS, VALUES):
                shutil.copyfile(folder / name, draft / name)
            (draft / _DEPENDENCIES).write_text(json.dumps(stored), encoding="utf-8")
            entry = self._entry(job, interpreter)
            shutil.rmtree(entry, ignore_errors=True)
            draft.rename(entry)

    def trim(self) -> None:
        """Drops the least recently used recordings."""
        with suppress(OSError):
            total = 0
            for entry in sorted(self._folder.iterdir(), key=os.path.getmtime, reverse=True):
                total += sum(file.stat().st_size for file in entry.iterdir())
                if total > MAX_CACHE_BYTES:
                    shutil.rmtree(entry, ignore_errors=True)

    def _entry(self, job: Job, interpreter: Interpreter) -> Path:
        variables = {k: v for k, v in interpreter.variables.items() if k not in _SHELL_BOOKKEEPING}
        python = interpreter.python
        identity = [str(python), _status(python), interpreter.embedded, self._recorder_digest]
        return self._folder / _digest([asdict(job), variables, identity])

    @cached_property
    def _recorder_digest(self) -> str:
        return _digest([_content(path) for path in sorted(BOOT.parent.glob("*.py"))])

    @cached_property
    def _tree_digest(self) -> str:
        return _digest({p: "" if p.endswith(".py") else state for p, state in self._tree.items()})

    def _state(self, path: str) -> str:
        if path in self._tree:
            return self._tree[path]
        if path not in self._outside:
            self._outside[path] = _listing(path) if os.path.isdir(path) else _status(path)
        return self._outside[path]

    def _changed_during_run(self, path: str) -> bool:
        with suppress(OSError):
            status = os.stat(path)
            return not stat.S_ISDIR(status.st_mode) and status.st_ctime_ns > self._started
        return False


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _recording_digest(folder: Path) -> str:
    return _digest([_hash(folder / name) for name in (EVENTS, VALUES)])


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _HASHED_UP_TO_BYTES:
            return _hash(path)
    return _status(path)


def _status(path: str | Path) -> str:
    """Includes the time of the last change to the inode, which no program can set back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return "absent"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _listing(folder: str) -> str:
    with suppress(OSError):
        names = set(os.listdir(folder)) - {"__pycache__"}
        if folder.endswith(os.sep):
            names = {name for name in names if _is_importable(Path(folder, name))}
        return _digest(sorted(names))
    return "unreadable"


def _is_importable(path: Path) -> bool:
    if path.suffix in (".py", ".pyc", ".so", ".pyd", ".pth", ".dist-info", ".egg-info", ".egg"):
        return True
    return path.name.isidentifier() and path.is_dir()
