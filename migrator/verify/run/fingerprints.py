"""Digests of all that a run depends on, for telling whether its outcome still holds."""

import json
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from migrator.model.support import RECORD_NAME, is_support_module
from migrator.recording.records import Inputs
from migrator.storage.writing import digest
from migrator.verify.run.copies import Copies
from migrator.verify.run.interpreter import Interpreter
from migrator.verify.run.tree_files import files_under

_HASHED_UP_TO_BYTES = 8 << 20  # A larger file is known by its size and times.
_SHELL_BOOKKEEPING = {"_", "OLDPWD", "PWD", "SHLVL", "COLUMNS", "LINES"}


class TreeState:
    """A tree as it was before any test ran, and what its tests read outside it.

    What a run may have read unseen is taken to stand still for one `series` of trials.
    """

    def __init__(self, copies: Copies, beside: Path, series: str = "") -> None:
        self._copies, self._root, self._series = copies, copies.root, series
        self._started = time.time_ns()
        self._files = {
            os.path.relpath(path, self._root): _content(path)
            for path in files_under(self._root, leaving_out=beside)
            if path.name != RECORD_NAME  # It changes with every other file.
        }
        self._whole = _digest(self._files)
        # Support modules come and go between trials, and only an import looks for one.
        users = {p: state for p, state in self._files.items() if not is_support_module(p)}
        self._but_code = _digest({p: "" if _counts_if_read(p) else s for p, s in users.items()})
        self._others: dict[str, str] = {}

    def as_seen_by(self, inputs: Inputs) -> str:
        """Covers the whole tree, but for the modules that the run is known not to have read."""
        tree = self._but_code if inputs.complete else self._whole + self._series
        return _digest([tree, *map(self.of_file, inputs.paths)])

    def of_file(self, path: str) -> str:
        """`path` is relative if it is in the tree."""
        if path in self._files:
            return self._files[path]
        if path not in self._others:
            full = os.path.join(self._root, path)
            self._others[path] = _listing(full) if os.path.isdir(full) else _status(full)
        return self._others[path]

    def can_vouch_for(self, inputs: Inputs) -> bool:
        """Whether all that a run read is known, and was not changed while it ran."""
        changed = self._copies.last_edit > self._started or any(map(self._is_newer, inputs.paths))
        return (inputs.complete or bool(self._series)) and not changed

    def _is_newer(self, path: str) -> bool:
        with suppress(OSError):
            status = os.stat(os.path.join(self._root, path))
            return not stat.S_ISDIR(status.st_mode) and status.st_ctime_ns > self._started
        return False


def _counts_if_read(path: str) -> bool:
    # pytest can load a `conftest.py` from its bytecode, and then drop it from `sys.modules`.
    return path.endswith(".py") and os.path.basename(path) != "conftest.py"


def identity(interpreter: Interpreter) -> str:
    """Of a Python and its environment."""
    variables = {k: v for k, v in interpreter.variables.items() if k not in _SHELL_BOOKKEEPING}
    python = interpreter.python
    return _digest([str(python), _status(python), interpreter.embedded, variables])


def _digest(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())


def _content(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _HASHED_UP_TO_BYTES:
            return digest(path)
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
