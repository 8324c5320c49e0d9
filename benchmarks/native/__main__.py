"""`python -m benchmarks.native [NAME...]`: one `--native` run on each script or project."""

import json
import shlex
import shutil
import statistics
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import click

from benchmarks.native.catalog import Case, projects, scripts
from benchmarks.native.resuming import losses_after_resuming
from benchmarks.suites.commands import run_tool
from benchmarks.suites.pytest_runs import copy_of, suite_environment
from benchmarks.suites.sources import needs_folder

_FEWEST_UPDATES = 20
_LONG_STEP_MS = 2
_RUNS = 100  # Enough for that many updates, where each is followed by a few runs that only read.


@dataclass
class Result:
    case: Case
    report: dict[str, Any]

    @property
    def runs(self) -> list[dict[str, Any]]:
        return list(self.report["verify"]["tests"])

    @property
    def has_worked(self) -> bool:
        return all(run["old_outcome"] == "passed" for run in self.runs)

    @property
    def is_broken(self) -> bool:
        return self.has_worked and any(run["new_outcome"] != "passed" for run in self.runs)

    @property
    def updates(self) -> int:
        return max(int((run["script"]["lockstep"] or {}).get("updates", 0)) for run in self.runs)

    @property
    def is_native(self) -> bool:
        is_equivalent = all(run["verdict"] == "equivalent" for run in self.runs)
        is_free = not any(file["left"] for file in self.report["files"])
        return is_equivalent and is_free and self.updates >= _FEWEST_UPDATES

    def __str__(self) -> str:
        findings = [f for file in self.report["files"] for f in file["findings"]]
        why = [f"line {f['line']}: {f['message']}" for f in findings if f["rule"] == "native"]
        left = [str(file["left"]) for file in self.report["files"] if file["left"]]
        if not self.has_worked:
            return f"{self.case.name}: {self.runs[0]['reason']}"
        state = "native" if self.is_native else "BROKEN" if self.is_broken else "NOT NATIVE"
        return "; ".join([f"{self.case.name}: {state}, {self.updates} updates", *(why or left)])


def _trees(case: Case, work: Path) -> tuple[Path, Path]:
    return work / "old" / case.name, work / "new" / case.name


def _environment(case: Case, baseline: Path) -> Mapping[str, str]:
    return suite_environment(needs_folder(case.suite, baseline), "", MPLBACKEND="Agg")


def migrate(case: Case, baseline: Path, work: Path) -> Result:
    old, new = _trees(case, work)
    for tree in (old, new):
        shutil.rmtree(tree, ignore_errors=True)
    case.write(old)
    report = Path(f"{new}.json")
    command: list[str | Path] = [sys.executable, "-m", "migrator", old, new, "--native"]
    command += ["--baseline-python", baseline, f"--max-runs={_RUNS}", "--json", report]
    command += [
        *(f"--run={each}" for each in case.commands),
        *[f"--cwd={case.cwd}"] * bool(case.cwd),
    ]
    run_tool(command, accepted=(0, 1), environment=_environment(case, baseline))
    result = Result(case, json.loads(report.read_text(encoding="utf-8")))
    click.echo(result, err=True)
    return result


class Timing(NamedTuple):
    """In seconds."""

    old: float
    new: float
    empty: float  # A function that takes the same arguments, and does nothing.
    traces: int  # The most that one function had.


def time_a_step(case: Case, baseline: Path, work: Path) -> Timing:
    measured = []
    for tree, python in zip(_trees(case, work), (baseline, Path(sys.executable)), strict=True):
        with copy_of(tree) as copy:
            command: list[str | Path] = [
                python,
                Path(__file__).with_name("step_time.py"),
                *shlex.split(case.commands[0]),
            ]
            printed = run_tool(
                command, environment=_environment(case, baseline), folder=copy / case.cwd
            )
        measured.append(printed.split()[-3:])
    (old, *_), (new, empty, traces) = measured
    timing = Timing(float(old), float(new), float(empty), int(traces))
    click.echo(f"{case.name}: {timing}", err=True)
    return timing


def timings_in_words(timings: Sequence[Timing]) -> str:
    def ratio(these: Sequence[Timing], side: str = "new") -> str:
        return f"{statistics.median(getattr(each, side) / each.old for each in these):.2f}"

    long = [each for each in timings if each.old > _LONG_STEP_MS / 1000]
    text = (
        f"The median step takes {ratio(timings)} times the original's, and an empty `tf.function` "
        f"with the same arguments {ratio(timings, 'empty')} times. "
    )
    if long:
        text += f"For the {len(long)} steps of over {_LONG_STEP_MS} ms, it is {ratio(long)}. "
    return text + f"No function was traced more than {max(t.traces for t in timings)} times."


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--baseline-python", envvar="MIGRATOR_BASELINE_PYTHON", required=True, type=Path)
@click.option("--part", type=click.Choice(["seen", "held-out", "projects"]), default="seen")
@click.option("--keep", type=Path, help="A folder for the trees and the reports.")
@click.option("--times", is_flag=True, help="Also time a training step of each that is native.")
@click.option("-j", "--jobs", default=2, type=click.IntRange(1))
def main(
    names: Sequence[str],
    baseline_python: Path,
    part: str,
    keep: Path | None,
    times: bool,
    jobs: int,
) -> None:
    cases = (
        projects()
        if part == "projects"
        else [each for each in scripts() if each.is_held_out == (part == "held-out")]
    )
    cases = [each for each in cases if not names or any(name in each.name for name in names)]
    for case in cases:
        needs_folder(case.suite, baseline_python)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        work = (keep or Path(scratch)).resolve()
        results = [
            r for r in pool.map(lambda c: migrate(c, baseline_python, work), cases) if r.has_worked
        ]
        native = [each.case for each in results if each.is_native]
        click.echo(
            f"Of {len(results)} whose original runs, {len(native)} are native and equivalent, and "
            f"{sum(each.is_broken for each in results)} are broken."
        )
        for case in (each for each in native if each.resumes):
            environment = _environment(case, baseline_python)
            click.echo(
                losses_after_resuming(case, _trees(case, work), baseline_python, environment)
            )
        if times and native:
            click.echo(timings_in_words([time_a_step(c, baseline_python, work) for c in native]))


main()
