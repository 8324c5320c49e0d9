"""The command line of the real-suite benchmark."""

import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.suites.catalog import BenchmarkError, Suite, load_suites
from benchmarks.suites.commands import run_tool
from benchmarks.suites.conversions import read_conversions, suites_in
from benchmarks.suites.measure import Column, Setup, measure
from benchmarks.suites.sample import sample_lines
from benchmarks.suites.table import cost_table, markdown_table, problem_lines, shortfalls


def _chosen(names: Sequence[str], file_part: str, clone: Path | None) -> list[Suite]:
    narrowed = [
        replace(suite, test_files=[path for path in suite.test_files if file_part in path])
        for suite in load_suites(names, clone)
    ]
    if chosen := [suite for suite in narrowed if suite.test_files]:
        return chosen
    raise BenchmarkError(f"no test file has {file_part!r} in its path")


def _with_what_they_need(names: Sequence[str]) -> set[Column]:
    columns = set(map(Column, names or Column))
    return columns | {Column.VERIFY, Column.LADDER} if Column.COST in columns else columns


def _built_baseline() -> Path:
    return Path(run_tool([sys.executable, "-m", "migrator", "baseline"]).strip())


def _note(text: str) -> None:
    click.echo(text, err=True)


def _print_sample(names: Sequence[str], kept: Path | None, count: int, seed: int) -> None:
    if kept is None:
        raise click.UsageError("--sample needs --keep, with the folder of an earlier run")
    try:
        suites = [read_conversions(kept, name) for name in names or suites_in(kept)]
    except BenchmarkError as error:
        raise click.UsageError(str(error)) from error
    click.echo("\n".join(sample_lines(suites, count, seed)))


@click.command()
@click.argument("names", nargs=-1, metavar="[SUITE]...")
@click.option(
    "-c",
    "--column",
    "columns",
    multiple=True,
    type=click.Choice([column.value for column in Column]),
    help="Measure only this. Repeatable.",
)
@click.option("--file", "file_part", default="", help="Only test files with this in their path.")
@click.option(
    "--clone",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A git clone of TensorFlow, for the suite `tensorflow`.",
)
@click.option("--failures", is_flag=True, help="List failures by cause, and tests that differ.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Leave the migrated trees and reports here, replacing those of an earlier run.",
)
@click.option(
    "--sample",
    type=click.IntRange(1),
    help="Run nothing, and print so many of the conversions that are in the folder of --keep.",
)
@click.option("--seed", default=1, show_default=True, help="Which conversions --sample draws.")
@click.option(
    "--minimum",
    type=click.FloatRange(0, 100),
    default=0,
    help="Exit with 1 if less than this percentage of a suite survives.",
)
@click.option(
    "--baseline-python",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar="MIGRATOR_BASELINE_PYTHON",
    help="A Python with TensorFlow 1.15.5. By default, that of `migrator baseline`.",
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
    columns: Sequence[str],
    file_part: str,
    clone: Path | None,
    failures: bool,
    keep: Path | None,
    sample: int | None,
    seed: int,
    minimum: float,
    baseline_python: Path | None,
    jobs: int,
) -> None:
    """Migrate released TensorFlow 1 packages and print how many of their tests survive."""
    if sample:
        _print_sample(names, keep, sample, seed)
        return
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        try:
            suites = _chosen(names, file_part, clone)
            setup = Setup(
                baseline_python=(baseline_python or _built_baseline()).absolute(),
                columns=_with_what_they_need(columns),
                work=keep or Path(scratch),
                jobs=jobs,
                progress=_note,
            )
            setup.work.mkdir(parents=True, exist_ok=True)
            for suite in suites:
                rows.append(measure(suite, setup))
                for line in problem_lines(rows[-1]) if failures else ():
                    click.echo(line)
        except BenchmarkError as error:
            _note(f"error: {error}")
            sys.exit(2)
    click.echo(markdown_table(rows))
    if Column.COST in setup.columns:
        click.echo(f"\n{cost_table(rows)}")
    if missed := list(shortfalls(rows, minimum)):
        _note("\n".join(missed))
        sys.exit(1)


if __name__ == "__main__":
    main()
