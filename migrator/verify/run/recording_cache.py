"""Keeps recordings of the baseline for as long as nothing that they depend on changes.

A recording depends on the job, the interpreter, the environment, the whole tree but for its
modules, and every file, inside the tree or out, that the run imported or opened.
"""

from pathlib import Path

from migrator.recording.format import EVENTS, VALUES
from migrator.recording.job import Job
from migrator.recording.records import Inputs
from migrator.storage.cache import Cache
from migrator.verify.run.fingerprints import TreeState, identity
from migrator.verify.run.interpreter import Interpreter

MAX_RECORDING_BYTES = 128 << 20


class RecordingCache:
    """For one run over one tree."""

    def __init__(self, tree: TreeState) -> None:
        self.hits = 0
        self._tree = tree
        self._cache: Cache[Inputs, bool] = Cache(tree.as_seen_by)

    def restore(self, job: Job, interpreter: Interpreter, folder: Path) -> bool:
        found = bool(self._cache.load((job, identity(interpreter)), folder))
        self.hits += found
        return found

    def store(self, job: Job, interpreter: Interpreter, folder: Path, inputs: Inputs) -> None:
        files = [folder / EVENTS, folder / VALUES]
        is_small = sum(file.stat().st_size for file in files) <= MAX_RECORDING_BYTES
        if is_small and self._tree.can_vouch_for(inputs):
            self._cache.store((job, identity(interpreter)), inputs, True, files)
