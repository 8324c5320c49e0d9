"""Runs the commands that a project declares. Each counts as one test."""

import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.suites.commands import run_tool
from benchmarks.suites.pytest_runs import Event, copy_of, event_of

_TRAINS_FOR_SECONDS = 20
_COMPARED_RUNS = 20


def try_original(command: str, tree: Path, python: Path, environment: Mapping[str, str]) -> Event:
    """It passes if it ends well or goes on training."""
    with copy_of(tree) as copy:
        try:
            done = subprocess.run(
                [python, *shlex.split(command)],
                cwd=copy,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TRAINS_FOR_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return {"id": command, "outcome": "passed"}
    if done.returncode:
        return {"id": command, "outcome": "failed", "error": repr(done.stderr[-300:])}
    return {"id": command, "outcome": "passed"}


def judge(
    commands: Sequence[str], old: Path, new: Path, python: Path, environment: Mapping[str, str]
) -> list[Event]:
    """A migrated command passes only if it is `equivalent`."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        check: list[str | Path] = [sys.executable, "-m", "migrator", "verify", old, new]
        check += ["--baseline-python", python, "--device", "cpu", "--json", report]
        check += [f"--max-runs={_COMPARED_RUNS}", *(f"--run={each}" for each in commands)]
        run_tool(check, accepted=(0, 1), environment=environment)
        records = json.loads(report.read_text(encoding="utf-8"))["tests"]
    return [
        event_of(record, "passed" if record["verdict"] == "equivalent" else "failed", new)
        for record in records
    ]
