"""Runs a test file under plain pytest, in a process of its own."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.suites.commands import run_tool

_PLUGIN_FOLDER = Path(__file__).with_name("plugin")
_FILE_TIMEOUT_SECONDS = 900

Event = Mapping[str, Any]


@dataclass(frozen=True)
class Failure:
    """Why a test did not pass. `frames` are its stack's (path, line) inside the tree."""

    error: str
    frames: Sequence[tuple[str, int]] = ()


@dataclass
class Outcomes:
    """What pytest reported, by test id. A file that cannot be imported fails under its path."""

    passed: set[str] = field(default_factory=set)
    failures: dict[str, Failure] = field(default_factory=dict)

    def failure_of(self, test: str) -> Failure:
        whole_file = self.failures.get(test.split("::")[0])
        return self.failures.get(test) or whole_file or Failure("never ran")


def suite_environment(
    needs: Path | None, import_from: Sequence[str] = (), /, **extra: str
) -> dict[str, str]:
    """The caller's environment, without the switches that would help a migrated suite along."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("TF_", "TF2_", "PYTEST_"))
    }
    path = os.pathsep.join([str(needs or ""), *import_from])
    return inherited | {"PYTHONPATH": path, "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"} | extra


@contextmanager
def copy_of(tree: Path) -> Iterator[Path]:
    """Tests and scripts write into their trees."""
    with tempfile.TemporaryDirectory() as scratch:
        yield shutil.copytree(tree, Path(scratch, "project"), symlinks=True)


def event_of(record: Mapping[str, Any], outcome: str, tree: Path) -> Event:
    """From the checker's record of a test or a command in `tree`."""
    frames = re.findall(rf'File "{re.escape(str(tree))}/([^"]+)", line (\d+)', record["detail"])
    places = [(path, int(line)) for path, line in frames]
    return {"id": record["id"], "outcome": outcome, "error": record["reason"], "frames": places}


def run_file(
    python: Path,
    tree: Path,
    test_file: str,
    environment: Mapping[str, str],
    options: Sequence[str] = (),
) -> list[Event]:
    """The plugin's events for one file, with frames relative to `tree`."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "outcomes.jsonl")
        log.touch()
        quiet = ["--tb=no", "--rootdir=.", "-c", os.devnull, "-p", "no:cacheprovider"]
        recording = ["-p", "suite_outcomes", f"--outcomes-file={log}"]
        own = {
            # Not on the command line, where `tf.app.flags` would parse and refuse them.
            "PYTEST_ADDOPTS": shlex.join([*quiet, *recording, *options]),
            "PYTHONPATH": os.pathsep.join([environment["PYTHONPATH"], str(_PLUGIN_FOLDER)]),
            "PYTHONDONTWRITEBYTECODE": "1",
            "TEST_TMPDIR": scratch,
        }
        try:
            status = subprocess.run(
                [python, "-m", "pytest", test_file],
                cwd=tree,
                env={**environment, **own},
                capture_output=True,
                timeout=_FILE_TIMEOUT_SECONDS,
            ).returncode
            ending = f"pytest exited with {status} and did not run this test"
        except subprocess.TimeoutExpired:
            ending = f"the file was stopped after {_FILE_TIMEOUT_SECONDS} s"
        events = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    for event in events:
        event["frames"] = _frames_inside(tree.resolve(), event.get("frames", []))
    return [*events, {"id": test_file, "outcome": "failed", "error": ending}]


def run_file_on_python_2(
    python: Path, tree: Path, test_file: str, environment: Mapping[str, str]
) -> list[Event]:
    """Only which tests pass, since the plugin is Python 3."""
    options = "-rp --tb=no --rootdir=. -p no:cacheprovider -c " + os.devnull
    printed = run_tool(
        [python, "-m", "pytest", test_file],
        accepted=range(6),
        environment={**environment, "PYTEST_ADDOPTS": options},
        folder=tree,
    )
    return [{"id": test, "outcome": "passed"} for test in re.findall(r"(?m)^PASSED (.*)", printed)]


def _frames_inside(tree: Path, frames: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    located = [((tree / path).resolve(), line) for path, line in frames]
    return [
        (path.relative_to(tree).as_posix(), line)
        for path, line in located
        if path.is_relative_to(tree) and path.is_file()
    ]


def outcomes_of(events: Sequence[Event]) -> Outcomes:
    """A test passed only if no phase and no subtest of it failed or was skipped."""
    outcomes = Outcomes(passed={event["id"] for event in events if event["outcome"] == "passed"})
    # Events that carry an error come first, so that theirs is the one kept.
    for event in sorted(events, key=lambda event: "error" not in event):
        if event["outcome"] != "passed":
            frames = [(path, line) for path, line in event.get("frames", [])]
            failure = Failure(event.get("error", event["outcome"]), frames)
            outcomes.failures.setdefault(event["id"], failure)
            outcomes.passed.discard(event["id"])
    # pytest takes `TestCase.test_session` for a test, which passes if setUp does not skip it.
    outcomes.passed -= {test for test in outcomes.passed if test.endswith("::test_session")}
    return outcomes
