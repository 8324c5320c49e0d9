"""Keeps each file's verdicts, so that a rerun goes on from them.

Most go when the whole run has ended. Those of a trial stay if all that they depend on is known.
"""

import pickle
import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_cache_path

from migrator.recording.job import Job
from migrator.recording.reading import Record
from migrator.storage.writing import write_file
from migrator.verify.check.checker import Checker
from migrator.verify.check.file_pair import FilePair
from migrator.verify.model import TestResult
from migrator.verify.run.fingerprints import TreeState, digest, identity

_SECONDS_KEPT = 7 * 24 * 3600


@dataclass(frozen=True)
class _Entry:
    """Its name covers our own code, which stands in for a format version."""

    results: list[TestResult]
    inputs: list[Record]  # Of the old side and the new, like the next two.
    states: list[str]
    versions: list[Record]
    series: str  # If it may have read files unseen, the one series of trials for which it holds.


class Unfinished:
    """What cannot be read or written is simply not there."""

    def __init__(self, checker: Checker, old: TreeState, new_file: str | None) -> None:
        self._checker, self._new_file = checker, new_file
        self._sides = (checker.old, checker.new)
        self._trees = (old, TreeState(checker.new.copies, beside=checker.old.root))
        self._series = str(checker.new.root)
        self._folder = _folder_for(checker.old.root)
        self._lasting = self._folder.with_suffix(".trials") if checker.settings.trial else None

    def load(self, job: Job) -> list[TestResult] | None:
        for folder in filter(None, (self._folder, self._lasting)):
            with suppress(Exception):
                path = folder / self._name(job)
                entry: _Entry = pickle.loads(path.read_bytes())
                if entry.series in ("", self._series) and entry.states == self._states(
                    entry.inputs
                ):
                    for side, versions in zip(self._sides, entry.versions, strict=True):
                        side.versions = side.versions or versions
                    path.touch()
                    return entry.results
        return None

    def store(self, job: Job, pair: FilePair, results: list[TestResult]) -> None:
        if not pair.old.collected or pair.old.met_a_fault or pair.new.met_a_fault:
            return
        inputs = [pair.old.inputs, pair.new.inputs]
        # A side that hung or crashed has none, and deserves another try.
        if not all(inputs) or any(map(TreeState.changed_during_run, self._trees, inputs)):
            return
        is_known = all(each["complete"] for each in inputs)
        if not (is_known or self._lasting):
            return
        folder = self._lasting if self._lasting and is_known else self._folder
        versions, series = [side.versions for side in self._sides], self._series * (not is_known)
        entry = _Entry(results, inputs, self._states(inputs), versions, series)
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            write_file(folder / self._name(job), pickle.dumps(entry), 0o600)

    def _states(self, inputs: list[Record]) -> list[str]:
        return list(map(TreeState.as_seen_by, self._trees, inputs))

    def _name(self, job: Job) -> str:
        old, new = self._sides
        interpreters = [old.interpreter(job.file), new.interpreter(self._new_file or job.file)]
        tolerances = {dtype: asdict(t) for dtype, t in self._checker.settings.tolerances.items()}
        key = [asdict(job), self._new_file, str(new.copies.place), tolerances]
        # One migration after another may be checked against the same original.
        key += [self._trees[1].of_file(self._new_file or job.file), *map(identity, interpreters)]
        return digest([*key, self._checker.settings.trial])


def forget(old: Path) -> None:
    """Drops the verdicts of an unfinished run on an old tree, and any that nobody came back for."""
    folder = _folder_for(old)
    shutil.rmtree(folder, ignore_errors=True)
    for each in [*folder.parent.glob("*/*"), *folder.parent.glob("*")]:
        with suppress(OSError):
            if each.is_dir():
                each.rmdir()
            elif each.stat().st_mtime < time.time() - _SECONDS_KEPT:
                each.unlink()


def _folder_for(old: Path) -> Path:
    return user_cache_path("migrator") / "unfinished" / digest(str(old))
