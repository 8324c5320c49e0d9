"""Keeps each file's verdicts, so that a rerun goes on from them.

They go when the whole run has ended, unless it was a trial.
"""

from typing import NamedTuple

from migrator.recording.job import Job
from migrator.recording.records import Inputs, Versions
from migrator.storage.cache import Cache
from migrator.verify.check.checker import Checker
from migrator.verify.check.file_check import FileCheck
from migrator.verify.model import TestResult
from migrator.verify.run.fingerprints import TreeState, identity


class _Kept(NamedTuple):
    results: list[TestResult]
    versions: list[Versions | None]  # Of the old side and the new.


class KeptVerdicts:
    def __init__(self, checker: Checker, old: TreeState, new_file: str | None) -> None:
        self._checker, self._new_file = checker, new_file
        self._sides = (checker.old, checker.new)
        self._trees = (old, TreeState(checker.new.copies, checker.old.root, checker.series))
        self._cache: Cache[list[Inputs], _Kept] = Cache(
            lambda inputs: list(map(TreeState.as_seen_by, self._trees, inputs))
        )

    def load(self, job: Job) -> list[TestResult] | None:
        if (kept := self._cache.load(self._key(job))) is None:
            return None
        for side, versions in zip(self._sides, kept.versions, strict=True):
            side.versions = side.versions or versions
        return kept.results

    def store(self, job: Job, check: FileCheck, results: list[TestResult]) -> None:
        if not check.old.first.collected:
            return
        # A side that hung, crashed or met a fault of the device deserves another try.
        recordings = check.old.first, check.new.first
        inputs = [each.inputs for each in recordings if each.inputs and not each.met_a_fault]
        if len(inputs) == 2 and all(map(TreeState.can_vouch_for, self._trees, inputs)):
            kept = _Kept(results, [side.versions for side in self._sides])
            self._cache.store(self._key(job), inputs, kept)

    def forget(self, job: Job) -> None:
        self._cache.forget(self._key(job))

    def _key(self, job: Job) -> object:
        (old, new), settings, file = self._sides, self._checker.settings, self._new_file or job.file
        interpreters = identity(old.interpreter(job.file)), identity(new.interpreter(file))
        # One migration after another may be checked against the same original.
        migration = file, new.copies.place, self._trees[1].of_file(file)
        return job, migration, interpreters, settings.tolerances, settings.trial
