"""Digests of all that a run depends on, for telling whether its outcome still holds."""

import hashlib
import json
import os
import stat
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from migrator.model import is_support_module
from migrator.project.input.source import read_module
from migrator.project.memory.record_file import RECORD_NAME
from migrator.project.support.modules import helper_names, part_in_use
from migrator.recording.reading import Record
from migrator.verify.run.copies import Copies
from migrator.verify.run.interpreter import BOOT, Interpreter
from migrator.verify.run.tree_files import files_under

_HASHED_UP_TO_BYTES = 8 << 20  # A larger file is known by its size and times.
_SHELL_BOOKKEEPING = {"_", "OLDPWD", "PWD", "SHLVL", "COLUMNS", "LINES"}


class TreeState:
    """A tree as it was before any test ran, and what its tests read outside it."""

    def __init__(self, copies: Copies, beside: Path) -> None:
        self._copies, self._root = copies, copies.root
        self._started = time.time_ns()
        self._files = {
            os.path.relpath(path, self._root): _content(path)
            for path in files_under(self._root, leaving_out=beside)
            if path.name != RECORD_NAME  # It changes with every other file.
        }
        self._whole = digest(self._files)
        # Support modules come and go between trials, and only an import looks for one.
        users = {p: state for p, state in self._files.items() if not is_support_module(p)}
        self._but_code = digest({p: "" if _counts_if_read(p) else s for p, s in users.items()})
        self._others: dict[str, str] = {}
        self._helpers_in = cache(lambda path: helper_names(read_module(self._root / path)))

    def as_seen_by(self, inputs: Record) -> str:
        """Covers the whole tree, but for the modules that the run is known not to have read."""
        tree = self._but_code if inputs["complete"] else self._whole
        return digest([tree, *(self._as_read(path, inputs) for path in inputs["paths"])])

    def _as_read(self, path: str, inputs: Record) -> str:
        """A support module gains and loses helpers for other files, which this run cannot reach."""
        if not (is_support_module(path) and path in self._files):
            return self.of_file(path)
        others = (
            p for p in inputs["paths"] if p in self._files and p.endswith(".py") and p != path
        )
        return part_in_use(
            path, read_module(self._root / path) or b"", map(self._helpers_in, others)
        )

    def of_file(self, path: str) -> str:
        """`path` is relative if it is in the tree."""
        if path in self._files:
            return self._files[path]
        if path not in self._others:
            full = os.path.join(self._root, path)
            self._others[path] = _listing(full) if os.path.isdir(full) else _status(full)
        return self._others[path]

    def changed_during_run(self, inputs: Record) -> bool:
        return self._copies.last_edit > self._started or any(map(self._is_newer, inputs["paths"]))

    def _is_newer(self, path: str) -> bool:
        with suppress(OSError):
            status = os.stat(os.path.join(self._root, path))
            return not stat.S_ISDIR(status.st_mode) and status.st_ctime_ns > self._started
        return False


def _counts_if_read(path: str) -> bool:
    # pytest can load a `conftest.py` from its bytecode, and then drop it from `sys.modules`.
    return path.endswith(".py") and os.path.basename(path) != "conftest.py"


def identity(interpreter: Interpreter) -> str:
    """Of a Python, its environment, and our code that records and judges."""
    variables = {k: v for k, v in interpreter.variables.items() if k not in _SHELL_BOOKKEEPING}
    python = interpreter.python
    return digest([str(python), _status(python), interpreter.embedded, variables, _our_code()])


@cache
def _our_code() -> str:
    folders = [BOOT.parents[2] / name for name in ("recorder", "recording", "verify")]
    return digest([_content(path) for folder in folders for path in sorted(folder.rglob("*.py"))])


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _HASHED_UP_TO_BYTES:
            return file_hash(path)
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
        return digest(sorted(names))
    return "unreadable"


def _is_importable(path: Path) -> bool:
    if path.suffix in (".py", ".pyc", ".so", ".pyd", ".pth", ".dist-info", ".egg-info", ".egg"):
        return True
    return path.name.isidentifier() and path.is_dir()
