"""`migrator checkpoint OLD_CHECKPOINT NEW_CHECKPOINT`."""

from pathlib import Path

import click

from migrator.report.text import printable
from migrator.workflow.checkpoint import convert_checkpoint


@click.command()
@click.argument("old", metavar="OLD_CHECKPOINT")
@click.argument("new", metavar="NEW_CHECKPOINT")
@click.option(
    "--tree",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    metavar="DIR",
    help="The tree that --native wrote. Default: the nearest one.",
)
def command(old: str, new: str, tree: Path | None) -> None:
    """Convert a checkpoint of tf.train.Saver to one that the code of --native restores.

    Each is a prefix, such as run/model-100, or a folder. The weights, the optimizer's state and the
    step come along. OLD_CHECKPOINT is only read.
    """
    click.echo(printable(convert_checkpoint(old, new, tree)))
