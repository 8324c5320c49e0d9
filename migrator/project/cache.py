"""Remembers the outcomes of a tree while nothing that they depend on has changed.

A file's outcome can depend on any other module and on what the project declares, so the key covers
all of those, the options, our own code, libcst and the interpreter. That also stands in for a
format version.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from migrator.model import Options
from migrator.project.model import Entry, Outcome
from migrator.project.source import Input, read_module
from migrator.project.writing import digest, write_file

_TREES_KEPT = 8


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("migrator")


class TreeCache:
    """A cache that cannot be read or written is simply not there."""

    def __init__(self, source: Input, entries: list[Entry], options: Options) -> None:
        self._inputs = (source, entries, options)
        self._path = cache_folder() / "trees" / _key(*self._inputs)

    def load(self) -> list[Outcome] | None:
        with suppress(Exception), self._path.open("rb") as file:
            outcomes = [pickle.load(file) for _ in self._inputs[1]]
            self._path.touch()
            return outcomes
        return None

    def store(self, outcomes: list[Outcome]) -> None:
        findings = (finding for outcome in outcomes for finding in outcome.result.findings)
        if any(finding.rule == "internal-error" for finding in findings):
            return  # It may have been a lack of memory.
        if _key(*self._inputs) != self._path.name:
            return  # A file was edited during the run.
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_file(self._path, map(pickle.dumps, outcomes), 0o600)
            for old in sorted(self._path.parent.iterdir(), key=os.path.getmtime)[:-_TREES_KEPT]:
                old.unlink()


def _key(source: Input, entries: list[Entry], options: Options) -> str:
    chosen = {
        name: sorted(v) if isinstance(v, frozenset) else v for name, v in vars(options).items()
    }
    key = hashlib.sha256(ascii((sys.version, _installed_code(), chosen)).encode())
    for entry in entries:
        try:
            content = digest(source.read(entry))
        except OSError:
            content = "unreadable"
        key.update(ascii((entry.path, content)).encode())
    for consulted in sorted(set(source.modules) - {entry.path for entry in entries}):
        content = digest(read_module(source.context / consulted) or b"")
        key.update(ascii(("consulted", consulted, content)).encode())
    return key.hexdigest()


def _installed_code() -> list[tuple[str, int, int]]:
    files = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        files += [os.path.join(folder, name) for name in names]
    if (libcst := find_spec("libcst")) and libcst.origin:
        files.append(libcst.origin)
    return [(file, (status := os.stat(file)).st_size, status.st_mtime_ns) for file in sorted(files)]
