"""The command line of the fault benchmark."""

import os
import random
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.faults.report import kind_table, problem_lines, project_table
from benchmarks.faults.subjects import ROOT, USUAL, Subject, find_subject
from benchmarks.faults.trials import Plan, Trial, try_file, try_unconverted
from benchmarks.suites.catalog import BenchmarkError
from benchmarks.suites.commands import run_tool
from benchmarks.suites.conversions import read_conversions

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def _trials(subject: Subject, work: Path, plan: Plan, sample: int | None, jobs: int) -> list[Trial]:
    converted = read_conversions(work, subject.name)
    tests = sorted(case for conversion in converted.conversions for case in conversion.cases)
    if sample and sample < len(tests):
        click.echo(f"{subject.name}: {sample} of {len(tests)} conversions, seed {plan.seed}")
        tests = sorted(random.Random(plan.seed).sample(tests, sample))
    by_file = [[t for t in tests if t.startswith(f"{file}::")] for file in subject.test_files]
    longest_first = sorted(filter(None, by_file), key=len, reverse=True)
    with ThreadPoolExecutor(jobs) as pool:
        files = pool.map(lambda tests: try_file(converted, tests, plan), longest_first)
        tried = list(files)
    with_misses = ([t for t in trials if any(c.is_missed for c in t.catches)] for trials in tried)
    if missed := list(filter(None, with_misses)):
        with tempfile.TemporaryDirectory() as scratch:
            command = [sys.executable, "-m", "migrator", str(converted.old), scratch]
            run_tool(command, accepted=(0, 1))
            for trials in missed:
                try_unconverted(converted.old, Path(scratch), trials, plan)
    return sorted((trial for trials in tried for trial in trials), key=lambda t: t.test)


@click.command()
@click.argument("names", nargs=-1, metavar="[SUBJECT]...")
@click.option("--file", "file_part", default="", help="Only test files with this in their path.")
@click.option("--seed", default=1, show_default=True, help="Which tests and faults are drawn.")
@click.option(
    "--sample", type=click.IntRange(1), help="Draw this many conversions of each project."
)
@click.option(
    "--draws",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Faults of each kind close to each test, and as many further away.",
)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Leave the converted trees here.",
)
@click.option("--kept", type=_FOLDER, help="Take the trees that an earlier `--keep` left here.")
@click.option("--migrator", type=_FOLDER, default=ROOT, help="The checkout that is to convert.")
@click.option(
    "--baseline-python",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar="MIGRATOR_BASELINE_PYTHON",
    required=True,
    help="A Python with TensorFlow 1.15.5.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    default=os.cpu_count() or 1,
    help="Test files to run at once.",
)
def main(
    names: Sequence[str],
    file_part: str,
    seed: int,
    sample: int | None,
    draws: int,
    keep: Path | None,
    kept: Path | None,
    migrator: Path,
    baseline_python: Path,
    jobs: int,
) -> None:
    """Damage the code under test. Exit with 1 if only the original of a test notices."""
    python, projects = baseline_python.absolute(), {}
    with tempfile.TemporaryDirectory() as scratch:
        work = kept or keep or Path(scratch)
        try:
            subjects = [find_subject(name, file_part, python) for name in names or USUAL]
            for subject in (each for each in subjects if each.test_files):
                if not kept:
                    click.echo(f"{subject.name}: migrate with --eager --verify", err=True)
                    subject.convert(work, migrator, python, jobs)
                click.echo(f"{subject.name}: faults", err=True)
                plan = Plan(python, subject.variables, seed, draws)
                projects[subject.name] = _trials(subject, work, plan, sample, jobs)
                for line in problem_lines(projects[subject.name]):
                    click.echo(f"{subject.name}: {line}" if line[0] != " " else line)
        except (BenchmarkError, FileNotFoundError) as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(2)
    trials = [trial for each in projects.values() for trial in each]
    click.echo(f"\n{project_table(projects)}\n\n{kind_table(trials)}")
    if not any(trial.catches for trial in trials):
        click.echo("error: no original caught a fault, so nothing was measured", err=True)
        sys.exit(2)
    lost = any(c.is_missed and not c.is_missed_unconverted for t in trials for c in t.catches)
    sys.exit(lost or any(trial.problem for trial in trials))


if __name__ == "__main__":
    main()
