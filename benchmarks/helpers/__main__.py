"""`python -m benchmarks.helpers BASELINE_PYTHON [WORKLOAD ...]`: times helpers and originals.

The workloads are TensorFlow 1 code. They run as they are on 1.15.5 and, after a default migration,
on the installed TensorFlow. The two processes take turns, and each keeps its least CPU time.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from benchmarks.helpers.catalog import WORKLOADS, migrate_keras_workloads, migrate_workloads

TARGET = 2.0
TURNS = 7


class Side:
    """A process that runs the workloads of one folder."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def ask(self, *request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise click.ClickException(f"{self._process.args!r} failed at {request}")
        return json.loads(answer)


@contextmanager
def started(python: str, folder: Path) -> Iterator[Side]:
    command = [python, "-B", str(Path(__file__).with_name("timer.py")), str(folder)]
    environment = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3", "CUDA_VISIBLE_DEVICES": ""}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        yield Side(process)


def seconds_per_call(name: str, old: Side, new: Side) -> tuple[float, float]:
    old.ask("prepare", name)
    new.ask("prepare", name)
    turns = [(old.ask("time"), new.ask("time")) for _ in range(TURNS)]
    before, after = map(min, zip(*turns, strict=True))
    return before, after


@click.command(help=__doc__)
@click.argument("baseline_python", type=click.Path(exists=True, dir_okay=False))
@click.argument("chosen", nargs=-1)
@click.option(
    "--keras",
    type=click.Choice(["2.2", "2.3"]),
    help="Time the workloads of standalone Keras, of which BASELINE_PYTHON has this release.",
)
def main(baseline_python: str, chosen: tuple[str, ...], keras: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        migrated = Path(folder, "workloads")
        if keras:
            originals = migrate_keras_workloads(migrated, keras)
        else:
            originals = WORKLOADS
            migrate_workloads(migrated)
        with started(baseline_python, originals) as old, started(sys.executable, migrated) as new:
            names = old.ask("list")
            if unknown := sorted(set(chosen) - set(names)):
                raise click.UsageError(f"no workload {unknown[0]}; there are {', '.join(names)}")
            print("| Workload | 1.15.5, µs | Migrated, µs | Ratio |\n|---|--:|--:|--:|")
            slow = []
            for name in chosen or names:
                before, after = seconds_per_call(name, old, new)
                times = f"{before * 1e6:,.1f} | {after * 1e6:,.1f}"
                print(f"| `{name}` | {times} | {after / before:.2f} |", flush=True)
                slow += [name] * (after > TARGET * before)
    if slow:
        raise click.ClickException(f"more than {TARGET:g} times the original: {', '.join(slow)}")


if __name__ == "__main__":
    main()
