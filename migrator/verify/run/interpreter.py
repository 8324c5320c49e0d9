"""One Python with its TensorFlow, to which jobs are handed."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from migrator import recorder
from migrator.recording.format import encode
from migrator.recording.job import Job
from migrator.recording.output import Tail
from migrator.verify.model import VerifyError

BOOT = Path(recorder.__file__).parent / "process" / "boot.py"
_SECONDS_TO_STOP = 10


@dataclass(frozen=True)
class Exit:
    """How a job's process ended: a status, or the negative number of a signal."""

    status: int
    stalled: bool = False  # It had to be killed from outside.


def can_fork() -> bool:
    """On macOS, the system's frameworks that TensorFlow loads abort a forked child."""
    return hasattr(os, "fork") and sys.platform != "darwin"


def environment(added: Mapping[str, str], *, legacy_keras: bool) -> dict[str, str]:
    """The user's environment, made to mean the same from inside either tree."""
    outer = ("PYTEST_XDIST_", "PYTEST_CURRENT_", "PYTEST_ADDOPTS")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(outer)}
    if "tensorflow" in sys.modules:  # Importing 2.x sets it, and 1.15 would then run eagerly.
        variables.pop("TF2_BEHAVIOR", None)
    variables.update(added)
    if search_path := variables.get("PYTHONPATH"):
        entries = map(os.path.abspath, search_path.split(os.pathsep))
        variables["PYTHONPATH"] = os.pathsep.join(entries)
    variables.setdefault("PYTHONHASHSEED", "0")
    variables.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    if legacy_keras:
        variables["TF_USE_LEGACY_KERAS"] = "1"
    return variables


class Interpreter:
    """Starts a warm parent when first needed. Any number of threads may run jobs at once."""

    def __init__(self, python: Path, *, embedded: bool, variables: dict[str, str]) -> None:
        self.python = python
        self.embedded = embedded
        self.variables = variables
        self._command = [str(python), str(BOOT), "embedded" if embedded else "installed"]
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._waiting: dict[str, Future[Exit]] = {}
        self._failure: VerifyError | None = None

    def start(self) -> None:
        with self._lock:
            if self._failure:
                raise self._failure
            if can_fork() and not self._processes:
                log = tempfile.TemporaryFile()  # noqa: SIM115 (the listener closes it)
                server = self._spawn([], log)
                threading.Thread(target=self._listen, args=(server, log), daemon=True).start()

    def run(self, job: Job) -> Exit:
        if not can_fork():
            return self._run_cold(job)
        self.start()
        finished: Future[Exit] = Future()
        with self._lock:
            if self._failure:
                raise self._failure
            self._waiting[job.folder] = finished
            requests = self._processes[0].stdin
        assert requests is not None
        with suppress(OSError, ValueError):  # If it has gone, the listener says why.
            requests.write(encode(job).encode() + b"\n")
            requests.flush()
        return finished.result()

    def close(self) -> None:
        with self._lock:
            self._failure = self._failure or VerifyError("the check was stopped")
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_STOP)
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin is not None
                process.stdin.close()

    def _spawn(self, arguments: list[str], log: IO[bytes]) -> subprocess.Popen[bytes]:
        try:
            # In a session of its own, Ctrl-C reaches us alone and we end things in order.
            process = subprocess.Popen(
                [*self._command, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self.variables,
                start_new_session=True,
            )
        except OSError as error:
            raise VerifyError(f"cannot run {self.python}: {error.strerror}") from error
        self._processes.append(process)
        return process

    def _listen(self, server: subprocess.Popen[bytes], log: IO[bytes]) -> None:
        assert server.stdout is not None
        with log, server.stdout:
            for line in server.stdout:
                with suppress(ValueError, KeyError, TypeError):  # A wrapper script's own output.
                    reply = json.loads(line)
                    finished = self._waiting.pop(reply["folder"])
                    finished.set_result(Exit(reply["status"], reply["stalled"]))
            with self._lock:
                self._failure = self._failure or self._explain(log)
                while self._waiting:
                    self._waiting.popitem()[1].set_exception(self._failure)

    def _run_cold(self, job: Job) -> Exit:
        request = Path(job.folder, "job.json")
        request.write_text(encode(job), encoding="utf-8")
        with tempfile.TemporaryFile() as log:
            with self._lock:
                if self._failure:
                    raise self._failure
                process = self._spawn([str(request)], log)
            output = _wait_for(process)
            if list(request.parent.iterdir()) == [request]:
                raise self._explain(log)
        output.save(job.folder)
        return Exit(process.returncode)

    def _explain(self, log: IO[bytes]) -> VerifyError:
        log.seek(0)
        output = log.read().decode(errors="replace").strip()
        if "No module named 'tensorflow'" in output:
            return VerifyError(
                f"TensorFlow is not installed for {self.python}. The baseline needs "
                "tensorflow 1.15, in an environment such as `python -m migrator baseline` builds"
            )
        last_lines = "\n".join(output.splitlines()[-12:]) or "it printed nothing"
        return VerifyError(
            f"{self.python} stopped, and cannot run tests. It must be Python 3.7 or later, "
            f"and able to import tensorflow:\n{last_lines}"
        )


def _wait_for(process: subprocess.Popen[bytes]) -> Tail:
    """Ends what the process left running, and gives the last of its output."""
    assert process.stdin is not None
    assert process.stdout is not None
    stream, output = process.stdout, Tail(process.stdout.fileno())

    def read_all() -> None:
        with stream:
            while output.read():
                pass

    reader = threading.Thread(target=read_all, daemon=True)
    reader.start()
    process.wait()
    process.stdin.close()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    reader.join(1)  # A daemon of the test's may hold the pipe for ever.
    return output
