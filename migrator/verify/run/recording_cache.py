"""Keeps recordings of the baseline for as long as nothing that they depend on changes.

A recording depends on the job, the interpreter, the environment, our own code, the whole tree but
for its modules, and every file, inside the tree or out, that the run imported or opened.
"""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from platformdirs import user_cache_path

from migrator.recording.job import EVENTS, VALUES, Job
from migrator.recording.reading import Record
from migrator.verify.run.fingerprints import TreeState, digest, file_hash, identity
from migrator.verify.run.interpreter import Interpreter

MAX_RECORDING_BYTES = 128 << 20
MAX_CACHE_BYTES = 2 << 30
_DEPENDENCIES = "dependencies.json"


class RecordingCache:
    """For one run over one tree. A cache that cannot be read or written is simply not there.

    A recording that may have read files unseen is kept only for the rounds of one `series`.
    """

    def __init__(self, tree: TreeState, series: str = "") -> None:
        self._series = series
        self.hits = 0
        self._tree = tree
        self._folder = user_cache_path("migrator") / "recordings"

    def restore(self, job: Job, interpreter: Interpreter, folder: Path) -> bool:
        entry = self._entry(job, interpreter)
        try:
            stored = json.loads((entry / _DEPENDENCIES).read_bytes())
            if not stored["inputs"]["complete"] and stored["series"] != self._series:
                return False
            if stored["state"] != self._tree.as_seen_by(stored["inputs"]):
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

    def store(self, job: Job, interpreter: Interpreter, folder: Path, inputs: Record) -> None:
        if not (inputs["complete"] or self._series):
            return
        with suppress(OSError):
            size = sum((folder / name).stat().st_size for name in (EVENTS, VALUES))
            if size > MAX_RECORDING_BYTES or self._tree.changed_during_run(inputs):
                return
            stored = {
                "inputs": inputs,
                "series": self._series,
                "state": self._tree.as_seen_by(inputs),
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
        return self._folder / digest([asdict(job), identity(interpreter)])


def _recording_digest(folder: Path) -> str:
    return digest([file_hash(folder / name) for name in (EVENTS, VALUES)])
