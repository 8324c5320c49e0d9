"""The command line of the real-suite benchmark."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.suites.catalog import BenchmarkError, Suite, load_batches, load_suites
from benchmarks.suites.commands import run_tool
from benchmarks.suites.conversions import read_conversions, suites_in
from benchmarks.suites.measure import Column, Setup, measure
from benchmarks.suites.sample import sample_lines
from benchmarks.suites.sources import with_test_files
from benchmarks.suites.table import (
    change_lines,
    cost_table,
    markdown_table,
    problem_lines,
    shortfalls,
)


def _chosen(
    names: Sequence[str], batches: Sequence[str], file_part: str, clone: Path | None
) -> list[Suite]:
    suites = load_suites(names, clone) if names or not batches else []
    if batches:
        suites += load_batches([] if "all" in batches else [_number(each) for each in batches])
    narrowed = [
        replace(
            suite,
            test_files=[path for path in suite.test_files if file_part in path],
            commands=[command for command in suite.commands if file_part in command],
        )
        for suite in map(with_test_files, suites)
    ]
    if chosen := [suite for suite in narrowed if suite.test_files or suite.commands]:
        return chosen
    raise BenchmarkError(f"no test file has {file_part!r} in its path")


def _number(batch: str) -> int:
    if not batch.isdecimal():
        raise BenchmarkError(f"--batch takes a number or `all`, not {batch!r}")
    return int(batch)


def _with_what_they_need(names: Sequence[str], suites: Sequence[Suite]) -> set[Column]:
    if any(suite.batch for suite in suites):
        if set(names) - {Column.DEFAULT, Column.STOCK}:
            raise BenchmarkError("the projects of a batch have the columns `default` and `stock`")
        return set(map(Column, names or [Column.DEFAULT]))
    columns = set(map(Column, names or Column))
    return columns | {Column.VERIFY, Column.LADDER} if Column.COST in columns else columns


def _at_commit(setup: Setup, commit: str, scratch: Path) -> Setup:
    """The default level alone, as the codemod of that commit migrates."""
    archive, product = scratch / "product.tar", scratch / "product"
    run_tool(["git", "-C", Path(__file__).parents[2], "archive", "-o", archive, commit, "migrator"])
    shutil.unpack_archive(archive, product, filter="data")
    return replace(setup, columns={Column.DEFAULT}, work=scratch / "before", product=product)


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
@click.option(
    "--batch", "batches", multiple=True, help="The projects of this batch, or `all`. Repeatable."
)
@click.option("--against", metavar="COMMIT", help="List the tests gained and lost since then.")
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
    batches: Sequence[str],
    against: str | None,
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
            suites = _chosen(names, batches, file_part, clone)
            setup = Setup(
                baseline_python=(baseline_python or _built_baseline()).absolute(),
                columns=_with_what_they_need(columns, suites)
                | ({Column.DEFAULT} if against else set()),
                work=keep or Path(scratch),
                jobs=jobs,
                progress=_note,
            )
            before = _at_commit(setup, against, Path(scratch)) if against else None
            for suite in suites:
                rows.append(measure(suite, setup))
                if before:
                    rows[-1].before = measure(suite, before).levels[Column.DEFAULT].passed
                for line in change_lines(rows[-1]):
                    click.echo(line)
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
