"""Talks to one side's process for a test file, which imports once and forks for each run."""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from benchmarks.suites.catalog import BenchmarkError

_PLUGIN_FOLDER = Path(__file__).with_name("plugin")
_OPTIONS = ["--tb=native", "--rootdir=.", "--confcutdir=.", "-c", os.devnull, "--capture=no"]
_OPTIONS += ["-p", "no:cacheprovider", "-p", "no:faulthandler", "-p", "fault_server"]


@dataclass(frozen=True)
class Run:
    outcome: str  # "passed", "failed", "skipped" or "not planted".
    error: str = ""
    seconds: float = 0.0
    reach: Any = None


class Runner:
    def __init__(self, requests: IO[str], replies: IO[str], log: IO[bytes], file: Path) -> None:
        self._requests, self._replies, self._log, self._file = requests, replies, log, file
        self._tests: list[str] = self._reply()

    def run(self, test: str, timeout: float, fault: Any = None, *, traced: bool = False) -> Run:
        if test not in self._tests:
            return Run("failed", "pytest does not collect it under this id")
        request = {"test": test, "timeout": round(timeout), "fault": fault, "traced": traced}
        self._requests.write(json.dumps(request) + "\n")
        return Run(**self._reply())

    def _reply(self) -> Any:
        if line := self._replies.readline():
            return json.loads(line)
        self._log.seek(0)
        printed = self._log.read()[-2000:].decode(errors="replace")
        raise BenchmarkError(f"pytest ended on {self._file}:\n{printed}")


@contextmanager
def started(python: Path, tree: Path, file: str, variables: Mapping[str, str]) -> Iterator[Runner]:
    (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
    search_path = filter(None, [variables.get("PYTHONPATH"), str(_PLUGIN_FOLDER)])
    own = {
        # Not on the command line, where `tf.app.flags` would parse and refuse them.
        "PYTEST_ADDOPTS": shlex.join(_OPTIONS),
        "PYTHONPATH": os.pathsep.join(search_path),
        "PYTHONDONTWRITEBYTECODE": "1",
        "CUDA_VISIBLE_DEVICES": "-1",
        "FAULT_PIPES": f"{their_input} {their_output}",
    }
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [python, "-m", "pytest", file],
            cwd=tree,
            env={**variables, **own},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=(their_input, their_output),
        ),
        open(requests, "w", 1, "ascii") as writing,
        open(replies, encoding="ascii") as reading,
    ):
        os.close(their_input)
        os.close(their_output)
        yield Runner(writing, reading, log, tree / file)
