"""`python -m benchmarks.recordings [SUBJECT...]`: verdicts from a recording and a live 1.15."""

import random
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from benchmarks.mutations import ROOT, Fate, Subject, damage, fate_of, subject_named, verdicts_of
from benchmarks.suites.commands import run_tool
from benchmarks.suites.table import markdown

SUBJECTS = ("corpus", "pairs", "object_detection", "bert", "mesh", "constrained", "structured")
_TITLES = (
    *("Subject", "Verdicts", "Agree", "Only recorded is `equivalent`"),
    *("Mutants caught, live", "Recorded", "Time, of live", "MB"),
)


def _record(subject: Subject, folder: Path, baseline: Path, jobs: int) -> None:
    command: list[str | Path] = [sys.executable, "-m", "migrator", "record", subject.old, folder]
    command += [*subject.files, "--baseline-python", baseline, "--timeout=30", f"-n{jobs}"]
    run_tool(command, accepted=(0, 1), environment=subject.environment)


def _apart(live: Mapping[str, Any], recorded: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    verdicts = (
        (test, live[test]["verdict"], recorded.get(test, {}).get("verdict", "absent"))
        for test in live
    )
    return [each for each in verdicts if each[1] != each[2]]


def compare(subject: Subject, baseline: Path, work: Path, jobs: int, seed: int) -> list[str]:
    """The undamaged migration gives the agreement and the time, and a damaged one the catches."""
    if subject.name == "corpus":
        recording = ROOT / "corpus" / "recorded"
    else:
        _record(subject, recording := work / "recording", baseline, jobs)
    empty_cache = {"XDG_CACHE_HOME": str(work / "cache")}
    subject = replace(subject, environment={**subject.environment, **empty_cache})
    options = [f"--baseline-python={baseline}"], [f"--recording={recording}"]
    seconds, verdicts = [], []
    for each in options:
        started = time.perf_counter()
        verdicts.append(verdicts_of(subject, subject.new, each, jobs))
        seconds.append(time.perf_counter() - started)
    apart = _apart(*verdicts)
    agree = len(verdicts[0]) - len(apart)
    sound = {test for test, found in verdicts[0].items() if found["verdict"] == "equivalent"}
    tree = shutil.copytree(subject.new, work / "damaged")
    mutants = damage(subject, tree, sound, random.Random(seed), [])
    damaged = [verdicts_of(subject, tree, each, jobs) for each in options]
    apart += _apart(*damaged)
    for test, live, recorded in apart:
        click.echo(f"{subject.name}: {test} is {live} live, and {recorded} recorded", err=True)
    caught = [sum(fate_of(each, found) is Fate.CAUGHT for each in mutants) for found in damaged]
    size = sum(path.stat().st_size for path in recording.rglob("*") if path.is_file())
    counts = len(verdicts[0]), agree, sum(each[2] == "equivalent" for each in apart), *caught
    return [subject.name, *map(str, counts), f"{seconds[1] / seconds[0]:.2f}", f"{size / 1e6:.1f}"]


@click.command(help=__doc__)
@click.argument("subjects", nargs=-1)
@click.option("--seed", default=1, show_default=True)
@click.option("-j", "--jobs", default=2, show_default=True, help="Test files to run at once.")
@click.option("--baseline-python", type=Path, envvar="MIGRATOR_BASELINE_PYTHON", required=True)
def main(subjects: Sequence[str], seed: int, jobs: int, baseline_python: Path) -> None:
    rows: list[Sequence[str]] = [_TITLES]
    for name in subjects or SUBJECTS:
        with tempfile.TemporaryDirectory() as work:
            subject = subject_named(name, baseline_python, Path(work))
            rows.append(compare(subject, baseline_python, Path(work), jobs, seed))
            click.echo(" | ".join(rows[-1]), err=True)
    click.echo(markdown(rows))


if __name__ == "__main__":
    main()
