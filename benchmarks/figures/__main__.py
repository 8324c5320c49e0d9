"""`python -m benchmarks.figures [NAME...]`: runs those benchmarks, and writes the figures."""

import subprocess
from collections.abc import Sequence

import click

from benchmarks.figures import PAGE, README, catalog, page, readme, result_file

_REPEATABLE = [
    name for name, each in catalog().figures.items() if not (each.is_first_run or each.is_summary)
]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(_REPEATABLE))
def main(names: Sequence[str]) -> None:
    for name in names:
        command = catalog().figures[name].command
        done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, cwd=README.parent)
        if done.returncode not in (0, 1) or not done.stdout:  # 1 is a missed target.
            raise click.ClickException(f"`{command}` ended with {done.returncode}")
        result_file(name).write_bytes(done.stdout)
    PAGE.write_text(page(), encoding="utf-8")
    README.write_text(readme(), encoding="utf-8")


main()
