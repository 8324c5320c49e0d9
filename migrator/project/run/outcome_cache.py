"""Remembers the outcome of each file of a tree while nothing that it depends on has changed.

An outcome can depend on any other module and on what the project declares, so an edit mostly voids
them all. The exception is a file that no other looked into, as a test file is: while the facts
that were drawn from the whole tree still hold, an edit to it voids its own outcome alone.

The key covers the options, our own code, libcst and the interpreter. That also stands in for a
format version.
"""

import hashlib
import os
import pickle
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain, starmap
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict

from migrator.model import Footprint, Options
from migrator.project.input.source import LOADED_UNNAMED, Input, read_module
from migrator.project.model import Entry, Outcome
from migrator.project.run.file_options import FileOptions
from migrator.project.run.one_file import FileMigrator
from migrator.storage.writing import digest, write_file

_TREES_KEPT = 8
_OUTCOMES_KEPT = 4  # Of one file. `--verify` migrates it with and without what is on trial.


class _Stored(NamedTuple):
    path: str
    has_tests: bool
    options: Options
    homes: frozenset[str]  # The folders of its support modules.
    outcome: bytes


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("migrator")


class TreeCache:
    """`entries` are all the code of the tree. A cache that cannot be used is simply not there."""

    def __init__(self, source: Input, entries: list[Entry], options: Options) -> None:
        self._source, self._entries, self._options = source, entries, options
        self._contents = self._read_contents()
        self._own = FileOptions(options)
        python = FileMigrator(source, options).first_stage.fingerprint
        key = _key(source, list(self._contents), self._own.common, python)
        self._path = cache_folder() / "trees" / key
        self._footprint = Footprint()
        self._others: list[_Stored] = []

    def load(self, wanted: set[str]) -> dict[str, Outcome]:
        """Those of the outcomes that still hold."""
        with suppress(Exception):
            found, others = {}, []
            for each in self._still_valid():
                options = self._own.of(each.path, has_tests=each.has_tests)
                if each.path in wanted and each.options == options:
                    found[each.path] = pickle.loads(each.outcome)
                else:
                    others.append(each)
            self._others = others
            self._path.touch()
            return found
        self._footprint = Footprint()
        return {}

    def _still_valid(self) -> Iterator[_Stored]:
        with self._path.open("rb") as file:
            contents, footprint, count = pickle.load(file)
            edited = {path for path, now in self._contents.items() if contents[path] != now}
            renamed = self._renamed_support_modules(footprint)
            if edited and self._reach_others(edited, footprint):
                return
            self._footprint = footprint
            for _ in range(count):
                stored: _Stored = pickle.load(file)
                if self._source.prefix + stored.path not in edited and not renamed & stored.homes:
                    yield stored

    def _renamed_support_modules(self, footprint: Footprint) -> set[str]:
        """Their folders. An edit or another destination can do that, to their users alone."""
        from migrator.planning.support_home import stem_in

        project = FileMigrator(self._source, self._options).project
        questions = [question for question in footprint.facts if question[0] is stem_in]
        renamed = [q for q in questions if project.overall(*q) != footprint.facts[q]]
        for question in renamed:
            del footprint.facts[question]
        return {folder for _, folder, _ in renamed}

    def _reach_others(self, edited: set[str], footprint: Footprint) -> bool:
        from migrator.analysis.names.import_habits import importers

        if edited & footprint.read or any(os.path.basename(p) in LOADED_UNNAMED for p in edited):
            return True
        project = FileMigrator(self._source, self._options).project
        # What one file has learnt of another is remembered, so an importer may not have read it.
        return any(importers(project, path) for path in edited) or any(
            project.overall(*question) != answer for question, answer in footprint.facts.items()
        )

    def take_footprint(self, outcome: Outcome) -> None:
        if outcome.footprint:
            self._footprint.add(outcome.footprint)
            outcome.footprint = None

    def store(self, outcomes: dict[str, Outcome]) -> None:
        """`outcomes` are all that `load` was asked for."""
        findings = (finding for each in outcomes.values() for finding in each.result.findings)
        if any(finding.rule == "internal-error" for finding in findings):
            return  # It may have been a lack of memory.
        if self._read_contents() != self._contents:
            return  # A file was edited during the run.
        count, others = Counter(outcomes.keys()), []
        for each in self._others:  # The most recently used come first.
            count[each.path] += 1
            if count[each.path] <= _OUTCOMES_KEPT:
                others.append(each)
        header = (self._contents, self._footprint, len(outcomes) + len(others))
        new = starmap(self._as_stored, outcomes.items())
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_file(self._path, map(pickle.dumps, chain([header], new, others)), 0o600)
            for old in sorted(self._path.parent.iterdir(), key=os.path.getmtime)[:-_TREES_KEPT]:
                old.unlink()

    def _as_stored(self, path: str, outcome: Outcome) -> _Stored:
        has_tests = bool(outcome.result.tests)
        options = self._own.of(path, has_tests=has_tests)
        homes = frozenset(each.path.rpartition("/")[0] for each in outcome.result.helpers)
        return _Stored(path, has_tests, options, homes, pickle.dumps(outcome))

    def _read_contents(self) -> dict[str, str]:
        source, contents = self._source, {}
        for entry in self._entries:
            try:
                contents[source.prefix + entry.path] = digest(source.read(entry))
            except OSError:
                contents[source.prefix + entry.path] = "unreadable"
        for consulted in sorted(set(source.modules) - contents.keys()):
            contents[consulted] = digest(read_module(source.context / consulted) or b"")
        return contents


def _key(source: Input, paths: list[str], options: Options, python: object) -> str:
    chosen = {
        name: sorted(v) if isinstance(v, frozenset) else v for name, v in asdict(options).items()
    }
    key = (sys.version, _installed_code(), chosen, source.prefix, paths, source.memory.fingerprint)
    return hashlib.sha256(ascii((key, python)).encode()).hexdigest()


def _installed_code() -> list[tuple[str, int, int]]:
    files = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[2]):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        files += [os.path.join(folder, name) for name in names]
    if (libcst := find_spec("libcst")) and libcst.origin:
        files.append(libcst.origin)
    return [(file, (status := os.stat(file)).st_size, status.st_mtime_ns) for file in sorted(files)]
