"""What `--eager --verify` costs beside one `verify`, and what a rerun costs after one edit."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.rerun import add_a_test

CORPUS = Path(__file__).parents[1] / "corpus" / "tf1"


def _seconds(arguments: list[str], folder: Path, cache: str) -> float:
    variables = os.environ | {"XDG_CACHE_HOME": str(folder / cache)}
    started = time.perf_counter()
    command = [sys.executable, "-m", "migrator", *arguments]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(f"{arguments} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started


@click.command(help=__doc__)
@click.option("--baseline-python", envvar="MIGRATOR_BASELINE_PYTHON", required=True)
def main(baseline_python: str) -> None:
    baseline = ["--baseline-python", os.path.abspath(baseline_python)]
    ladder = ["old", "eager", "--eager", "--verify", *baseline]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Without its settings, which add scripts: those are run every time.
        shutil.copytree(CORPUS, folder / "old", ignore=shutil.ignore_patterns("pyproject.toml"))
        _seconds(["old", "new"], folder, "first")
        verify = _seconds(["verify", "old", "new", *baseline], folder, "first")
        click.echo(f"| Run | Seconds | Ratio |\n|---|---|---|\n| `verify` | {verify:.1f} | |")
        first = _seconds(ladder, folder, "second")
        click.echo(f"| `--eager --verify` | {first:.1f} | {first / verify:.2f} of `verify` |")
        edited = add_a_test((folder / "old").rglob("*_test.py"))
        again = _seconds(ladder, folder, "second")
        click.echo(
            f"| After an edit to {edited.name} | {again:.1f} | {again / first:.2f} of that |"
        )


if __name__ == "__main__":
    main()
