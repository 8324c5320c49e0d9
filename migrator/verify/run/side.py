"""Runs the test files of one tree, carrying on after a test that hangs or crashes."""

import importlib.util
import os
import re
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from migrator.recording.format import OUTPUT, STACKS
from migrator.recording.job import OWN_DRAWS, SHARED_DRAWS, Job
from migrator.recording.reading import Recording, TestRun, read_recording
from migrator.recording.records import SCRIPT, Inputs, Versions
from migrator.verify.model import VerifyError
from migrator.verify.run.copies import Copies
from migrator.verify.run.device_failures import met_a_fault
from migrator.verify.run.gpus import turn_on_device
from migrator.verify.run.interpreter import Exit, Interpreter, environment
from migrator.verify.run.recording_cache import RecordingCache

_SETS_LEGACY_KERAS = re.compile(rb"environ.{0,16}TF_USE_LEGACY_KERAS.{0,8}(1|[Tt]rue)")
_OUTPUT_SHOWN = 2000


class Side:
    """A tree, and the interpreter in which its tests run."""

    def __init__(
        self,
        copies: Copies,
        python: Path | None,
        *,
        embedded: bool = False,
        variables: Mapping[str, str] | None = None,
        shares_cards: bool = False,
        notes_statements: bool = False,
    ) -> None:
        self.copies = copies
        self.variables = variables or {}
        self._shares_cards = shares_cards
        self._notes_statements = notes_statements
        self.embedded = embedded
        self.versions: Versions | None = None
        self._python = python or Path(sys.executable)
        self._has_legacy_keras = python is None and bool(importlib.util.find_spec("tf_keras"))
        self._interpreters: dict[tuple[bool, bool], Interpreter] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()

    @property
    def root(self) -> Path:
        return self.copies.root

    def interpreter(self, file: str = "", rehashed: bool = False) -> Interpreter:
        """TensorFlow picks its Keras on import, so a file that chooses needs a parent to match."""
        legacy = self._has_legacy_keras and (self.embedded or self._chooses_legacy_keras(file))
        with self._lock:
            if self._closed.is_set():
                raise VerifyError("the check was stopped")
            if (legacy, rehashed) not in self._interpreters:
                variables = environment(self.variables, legacy_keras=legacy)
                if rehashed:
                    variables["PYTHONHASHSEED"] = "2" if variables["PYTHONHASHSEED"] == "1" else "1"
                self._interpreters[legacy, rehashed] = Interpreter(
                    self._python, embedded=self.embedded, variables=variables
                )
            return self._interpreters[legacy, rehashed]

    def _chooses_legacy_keras(self, file: str) -> bool:
        folders = Path(file).parents
        loaded = [folder / name for folder in folders for name in ("conftest.py", "__init__.py")]
        for path in (Path(file), *loaded):
            with suppress(OSError):
                if _SETS_LEGACY_KERAS.search((self.root / path).read_bytes()):
                    return True
        return False

    def stop(self) -> None:
        """Ends its processes. The copies stay, for the threads that may still be in them."""
        with self._lock:
            self._closed.set()
        for interpreter in self._interpreters.values():
            interpreter.close()

    def describe(self) -> str:
        if not self.versions:
            return "not run"
        text = f"TensorFlow {self.versions.tensorflow} on Python {self.versions.python}"
        return f"embedded ({text}, behaving as 1.x)" if self.embedded else text

    def record(self, job: Job, workspace: Path, cache: RecordingCache | None = None) -> Recording:
        """Runs a job. The recording's values last as long as `workspace` does."""
        if job.scrambled or job.tripped:  # Its tests fail on purpose.
            return self._record_with_room(job, workspace, None)
        recording = self._record_with_room(job, workspace, cache)
        # Our seeds must not be what fails a test.
        upset = [
            n
            for n, run in recording.tests.items()
            if run.outcome == "failed" and run.draws.reseeded
        ]
        if upset and job.draws == SHARED_DRAWS and not job.replay:
            retry = replace(job, only=upset, draws=OWN_DRAWS)
            again = self._record_with_room(retry, workspace, cache)
            recording.tests.update(again.tests)
            recording.met_a_fault |= again.met_a_fault
            recording.inputs = _both(recording.inputs, again.inputs)
        return recording

    def record_script(
        self,
        job: Job,
        workspace: Path,
        visit: Callable[[Path], AbstractContextManager[None]],
    ) -> tuple[TestRun, Inputs | None, Path]:
        """The run, what it read, and its folder. `visit` is given the copy in which it runs."""
        interpreter = self.interpreter(job.file, job.rehashed)
        interpreter.start()
        folder = Path(tempfile.mkdtemp(dir=workspace))
        job = replace(job, folder=str(folder), origin=str(self.copies.place))
        alone = job.device == "gpu" and not self._shares_cards
        with (
            turn_on_device(job, alone=alone, stopped=self._closed),
            self.copies.borrow() as copy,
            visit(copy),
        ):
            ended = interpreter.run(replace(job, root=str(copy)))
        recording = self._read(folder)
        run = recording.tests.get(SCRIPT) or _sudden_end(folder, ended, job)
        if not run.passed and not run.detail:  # It printed why it exits.
            run.detail = _text(folder / OUTPUT)[-_OUTPUT_SHOWN:]
        run.message, run.detail = map(self.copies.as_if_uncopied, (run.message, run.detail))
        self.versions = recording.versions or self.versions
        return run, recording.inputs, folder

    def _record_with_room(
        self, job: Job, workspace: Path, cache: RecordingCache | None
    ) -> Recording:
        """What finds the device full or broken is tried again, with the device to itself."""
        alone = job.device == "gpu" and not self._shares_cards
        turn = turn_on_device(job, alone=alone, stopped=self._closed)
        with turn if job.action == "run" else nullcontext():
            recording = self._record_past_crashes(job, workspace, cache)
        if not _starved(job, recording):
            return recording
        with turn_on_device(job, alone=True, stopped=self._closed):
            if met_a_fault(job.device, recording.problem):
                recording = self._record_past_crashes(job, workspace, None)
            for name in [n for n, run in recording.tests.items() if met_a_fault(job.device, run)]:
                again = self._record_past_crashes(replace(job, only=[name]), workspace, None)
                recording.tests[name] = again.tests.get(name, recording.tests[name])
        recording.met_a_fault = True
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
            recording = self._read(folder)
        else:
            ended = self._run(interpreter, replace(job, folder=str(folder)))
            recording = self._read(folder)
            if recording.running is not None:
                limited = replace(job, timeout=job.timeout_of(recording.running))
                recording.tests[recording.running] = _sudden_end(folder, ended, limited)
            elif recording.inputs is None:
                recording.problem = _sudden_end(folder, ended, job)
            elif recording.collected is None and job.action != "probe" and not recording.problem:
                recording.problem = TestRun("failed", *_startup_failure(folder))
            elif cache and not _starved(job, recording):
                cache.store(job, interpreter, folder, recording.inputs)
        for run in recording.runs:
            run.message, run.detail = map(self.copies.as_if_uncopied, (run.message, run.detail))
        self.versions = recording.versions or self.versions
        return recording

    def _run(self, interpreter: Interpreter, job: Job) -> Exit:
        if job.action == "probe":
            return interpreter.run(job)
        interpreter.start()  # It loads while the tree is copied.
        job = replace(job, notes_statements=self._notes_statements)
        with self.copies.borrow() as copy:
            return interpreter.run(replace(job, root=str(copy), origin=str(self.copies.place)))

    def _read(self, folder: Path) -> Recording:
        """The paths of its inputs become relative in the tree, and real outside it."""
        recording = read_recording(folder)
        if recording.inputs:
            tree = os.path.join(self.copies.place, "")
            real = map(self.copies.as_if_uncopied, recording.inputs.paths)
            paths = (path.removeprefix(tree) for path in real if path + os.sep != tree)
            recording.inputs.paths = [path for path in paths if path]
        return recording


def _both(first: Inputs | None, second: Inputs | None) -> Inputs | None:
    """The inputs of two runs. A test that got further the second time may have read more."""
    if not (first and second):
        return None
    paths = sorted({*first.paths, *second.paths})
    outside = sorted({*first.imported_from_outside, *second.imported_from_outside})
    return Inputs(paths, first.complete and second.complete, outside, first.packages)


def _starved(job: Job, recording: Recording) -> bool:
    return recording.lost_device or any(met_a_fault(job.device, run) for run in recording.runs)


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
