"""Runs the test files of one tree, carrying on after a test that hangs or crashes."""

import importlib.util
import re
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from migrator.recorder.protocol import OUTPUT, OWN_DRAWS, SHARED_DRAWS, STACKS, Job
from migrator.verify.cache import RecordingCache
from migrator.verify.interpreter import Exit, Interpreter
from migrator.verify.model import VerifyError
from migrator.verify.recording import Record, Recording, TestRun, read_recording

_SETS_LEGACY_KERAS = re.compile(rb"environ.{0,16}TF_USE_LEGACY_KERAS.{0,8}(1|[Tt]rue)")
_OUTPUT_SHOWN = 2000


class Side:
    """A tree, and the interpreter in which its tests run."""

    def __init__(self, root: Path, python: Path | None, *, embedded: bool = False) -> None:
        self.root = root
        self.embedded = embedded
        self.versions: Record = {}
        self._python = python or Path(sys.executable)
        self._has_legacy_keras = python is None and bool(importlib.util.find_spec("tf_keras"))
        self._interpreters: dict[bool, Interpreter] = {}
        self._lock = threading.Lock()
        self._closed = False

    def interpreter(self, file: str = "") -> Interpreter:
        """TensorFlow picks its Keras on import, so a file that chooses needs a parent to match."""
        legacy = self._has_legacy_keras and (self.embedded or self._chooses_legacy_keras(file))
        with self._lock:
            if self._closed:
                raise VerifyError("the check was stopped")
            if legacy not in self._interpreters:
                self._interpreters[legacy] = Interpreter(
                    self._python, embedded=self.embedded, legacy_keras=legacy
                )
            return self._interpreters[legacy]

    def _chooses_legacy_keras(self, file: str) -> bool:
        folders = Path(file).parents
        loaded = [folder / name for folder in folders for name in ("conftest.py", "__init__.py")]
        for path in (Path(file), *loaded):
            with suppress(OSError):
                if _SETS_LEGACY_KERAS.search((self.root / path).read_bytes()):
                    return True
        return False

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for interpreter in self._interpreters.values():
            interpreter.close()

    def describe(self) -> str:
        if not self.versions:
            return "not run"
        text = f"TensorFlow {self.versions['tensorflow']} on Python {self.versions['python']}"
        return f"embedded ({text}, behaving as 1.x)" if self.embedded else text

    def record(self, job: Job, workspace: Path, cache: RecordingCache | None = None) -> Recording:
        """Runs a job. The recording's values last as long as `workspace` does."""
        recording = self._record_past_crashes(job, workspace, cache)
        # Our seeds must not be what fails a test.
        upset = [
            n for n, run in recording.tests.items() if run.outcome == "failed" and run.reseeded
        ]
        if upset and job.draws == SHARED_DRAWS and not job.replay:
            retry = replace(job, only=upset, draws=OWN_DRAWS)
            recording.tests.update(self._record_past_crashes(retry, workspace, cache).tests)
        return recording

    def _record_past_crashes(
        self, job: Job, workspace: Path, cache: RecordingCache | None
    ) -> Recording:
        whole = latest = self._record_once(job, workspace, cache)
        while latest.running is not None:
            if all(test.name in whole.tests for test in whole.collected or ()):
                break
            latest = self._record_once(replace(job, done=list(whole.tests)), workspace, None)
            whole.tests.update(latest.tests)
            whole.problem = whole.problem or latest.problem
        return whole

    def _record_once(self, job: Job, workspace: Path, cache: RecordingCache | None) -> Recording:
        interpreter = self.interpreter(job.file)
        folder = Path(tempfile.mkdtemp(dir=workspace))
        if cache and cache.restore(job, interpreter, folder):
            recording = read_recording(folder)
        else:
            ended = interpreter.run(replace(job, folder=str(folder)))
            recording = read_recording(folder)
            if recording.running is not None:
                recording.tests[recording.running] = _sudden_end(folder, ended, job)
            elif not recording.finished:
                recording.problem = _sudden_end(folder, ended, job)
            elif recording.collected is None and job.action != "probe" and not recording.problem:
                recording.problem = TestRun("failed", *_startup_failure(folder))
            elif cache and recording.inputs["paths"] is not None:
                cache.store(job, interpreter, folder, recording.inputs["paths"])
        self.versions = recording.versions or self.versions
        return recording


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else ""


def _startup_failure(folder: Path) -> tuple[str, str]:
    """pytest gave up before it collected anything, as it does for a broken `conftest.py`."""
    output = _text(folder / OUTPUT)[-_OUTPUT_SHOWN:]
    return output.rpartition("\n")[2].removeprefix("E").strip(), output


def _sudden_end(folder: Path, ended: Exit, job: Job) -> TestRun:
    stacks = _text(folder / STACKS)
    if ended.stalled or stacks.startswith("Timeout"):
        return TestRun("timeout", f"still running after {job.timeout:g} s", stacks)
    message = f"its process exited with status {ended.status}"
    if ended.status < 0:
        message = f"its process died of signal {-ended.status} ({signal.strsignal(-ended.status)})"
    output = _text(folder / OUTPUT)[-_OUTPUT_SHOWN:]
    return TestRun("crashed", message, "\n\n".join(filter(None, (stacks, output))))
