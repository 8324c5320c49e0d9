"""The one cache. An entry names what it was made from, and is stale once any of that has changed.

Every key covers our own code and the interpreter, which stands in for a format version. A cache
that cannot be read or written is simply not there.
"""

import os
import pickle
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Generic, TypeVar

from migrator.storage.writing import digest

_MAX_BYTES = 2 << 30
_SECONDS_UNUSED = 30 * 24 * 3600
_SOURCES, _VALUE = "sources.pickle", "value.pickle"

Sources = TypeVar("Sources")
Value = TypeVar("Value")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("migrator")


class Cache(Generic[Sources, Value]):
    """`state_of` tells how an entry's sources stand now. A key is known by its `repr`."""

    def __init__(self, state_of: Callable[[Sources], object]) -> None:
        self._state_of = state_of
        self._folder = cache_folder() / "entries"
        self._is_trimmed = False

    def load(self, key: object, files_into: Path | None = None) -> Value | None:
        path = self._path(key)
        with suppress(Exception), zipfile.ZipFile(path) as entry:
            sources, state = pickle.loads(entry.read(_SOURCES))
            if state == self._state_of(sources) and entry.testzip() is None:
                value: Value = pickle.loads(entry.read(_VALUE))
                if files_into:
                    entry.extractall(files_into, set(entry.namelist()) - {_SOURCES, _VALUE})
                os.utime(path)
                return value
        return None

    def store(
        self, key: object, sources: Sources, value: Value, files: Iterable[Path] = ()
    ) -> None:
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            self._trim()
            descriptor, draft = tempfile.mkstemp(dir=self._folder)
            with open(descriptor, "wb") as stream, zipfile.ZipFile(stream, "w") as entry:
                entry.writestr(_SOURCES, pickle.dumps((sources, self._state_of(sources))))
                with entry.open(_VALUE, "w", force_zip64=True) as member:
                    pickle.dump(value, member)
                for file in files:
                    entry.write(file, file.name)
            os.replace(draft, self._path(key))

    def forget(self, key: object) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: object) -> Path:
        return self._folder / digest(ascii((_our_code(), key)).encode())

    def _trim(self) -> None:
        """Drops what was used longest ago."""
        if self._is_trimmed:
            return
        self._is_trimmed, total = True, 0
        for entry in sorted(os.scandir(self._folder), key=lambda each: -each.stat().st_mtime):
            total += entry.stat().st_size
            if total > _MAX_BYTES or entry.stat().st_mtime < time.time() - _SECONDS_UNUSED:
                os.unlink(entry)


@cache
def _our_code() -> str:
    files = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        files += [os.path.join(folder, name) for name in names]
    if (libcst := find_spec("libcst")) and libcst.origin:
        files.append(libcst.origin)
    states = [(file, (status := os.stat(file)).st_size, status.st_mtime_ns) for file in files]
    return digest(ascii((sys.version, sorted(states))).encode())
