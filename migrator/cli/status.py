"""`migrator status PATH`."""

from pathlib import Path

import click

from migrator.cli import DONE, ERROR, LEFT_FOR_A_PERSON
from migrator.project.status import Status
from migrator.report.status import added_lines, status_lines
from migrator.report.text import print_error, printable


@click.command(
    epilog="Exit status: 0 it is listed; 1 --check found more than there was; 2 an error, or a "
    "file that cannot be read."
)
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--check", is_flag=True, help="Exit 1 if there is more than .migrator.json has noted."
)
@click.option("--accept", is_flag=True, help="Note what is there now, for later runs of --check.")
def command(path: Path, check: bool, accept: bool) -> int:
    """List the TensorFlow 1 that is left in PATH, by cause, with what to do about each."""
    if check and accept:
        raise click.UsageError("--check and --accept do not go together")
    status = Status(path)
    added = list(added_lines(status)) if check else []
    for line in added or status_lines(status):
        click.echo(line)
    for problem in status.unreadable:
        print_error(printable(problem))
    if added:
        click.echo("This adds TensorFlow 1. If it must, note that with `migrator status --accept`.")
    elif accept and not status.unreadable:
        click.echo(printable(f"Noted in {status.accept()}."))
    return ERROR if status.unreadable else LEFT_FOR_A_PERSON if added else DONE
