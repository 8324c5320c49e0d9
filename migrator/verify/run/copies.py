"""Lends each job a pristine copy of a tree, so that what a test writes goes nowhere else.

There are only as many copies as jobs that run at once. A used one is mended, not made again.
"""

import os
import re
import shutil
import stat
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from migrator.verify.model import VerifyError
from migrator.verify.run.copy_layout import Folder, LaidFile, Layout, Link
from migrator.verify.run.tree_files import OUR_PREFIX

_PREFIX = f"{OUR_PREFIX}copy-"


class Copies:
    """Copies of `root`, each of which stands where `place` does. `other` is the other side's."""

    def __init__(self, root: Path, place: Path, other: Path) -> None:
        self.root, self.place, self._other = root, place, other
        self.last_edit = 0  # The latest change to a file that was copied, in nanoseconds.
        self._temporary = os.path.realpath(tempfile.gettempdir())
        self._in_a_copy = re.compile(re.escape(os.path.join(self._temporary, _PREFIX)) + r"\w+.?")
        self._layout: Layout | None = None
        self._all: list[_Copy] = []
        self._idle: list[_Copy] = []
        self._lock = threading.Lock()

    @property
    def shared(self) -> list[str]:
        """The paths that were too large to copy."""
        return self._layout.shared if self._layout else []

    @contextmanager
    def borrow(self) -> Iterator[Path]:
        try:
            copy = self._take()
            self.last_edit = max(copy.mend(), self.last_edit)
        except OSError as error:
            raise VerifyError(
                f"cannot copy {self.root} into {self._temporary}, where its tests are run: "
                f"{error}. Set TMPDIR to a folder that has room"
            ) from error
        try:
            yield copy.tree
        finally:
            self._idle.append(copy)

    def as_if_uncopied(self, text: str) -> str:
        """With the real path for each one in a copy, be that of an earlier run."""
        return self._in_a_copy.sub(lambda _: self.place.anchor, text)

    def close(self) -> None:
        for copy in self._all:
            copy.folder.cleanup()

    def _take(self) -> "_Copy":
        with self._lock:
            if self._idle:
                return self._idle.pop()
            self._layout = self._layout or Layout(self.root, self.place, self._other)
            self._all.append(_Copy(self._layout, self._temporary))
            return self._all[-1]


class _Copy:
    def __init__(self, layout: Layout, inside: str) -> None:
        self.folder = tempfile.TemporaryDirectory(None, _PREFIX, inside, ignore_cleanup_errors=True)
        self.tree = Path(self.folder.name, layout.top)
        self._layout = layout
        self._made: dict[str, tuple[int, ...]] = {}

    def mend(self) -> int:
        """Returns the time of the latest change to a file that it had to copy."""
        intact = set(self._remove_what_changed(""))
        last_edit = 0
        for path, part in self._layout.parts.items():
            if path in intact:
                continue
            full = os.path.join(self.folder.name, path)
            match part:
                case Folder(mode):
                    os.makedirs(full, mode, exist_ok=True)
                case Link(target):
                    if not _link(full, target):
                        continue
                case LaidFile(source):
                    if not os.path.exists(source):
                        continue
                    shutil.copy2(source, full)
                    last_edit = max(last_edit, os.stat(source).st_ctime_ns)
            self._made[path] = _signature(os.lstat(full))
        return last_edit

    def _remove_what_changed(self, folder: str) -> Iterator[str]:
        """Yields what is as it was made. Bytecode stays while the sources beside it do."""
        full = os.path.join(self.folder.name, folder)
        names = os.listdir(full)
        outdated = False
        for name in names:
            path = os.path.join(folder, name)
            status = os.lstat(os.path.join(full, name))
            if self._made.get(path) == _signature(status):
                yield path
                if stat.S_ISDIR(status.st_mode):
                    yield from self._remove_what_changed(path)
            elif name != "__pycache__":
                _remove(os.path.join(full, name))
                outdated |= name.endswith(".py")
        if outdated and "__pycache__" in names:
            _remove(os.path.join(full, "__pycache__"))


def _signature(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _link(path: str, target: str) -> bool:
    try:
        os.symlink(target, path)
    except OSError:
        if os.name == "nt":  # It takes a privilege there.
            return False
        raise
    return True


def _remove(path: str) -> None:
    if os.path.islink(path) or not os.path.isdir(path):
        os.unlink(path)
        return
    os.chmod(path, stat.S_IRWXU)  # A test may have locked it.
    for name in os.listdir(path):
        _remove(os.path.join(path, name))
    os.rmdir(path)
