"""`migrator baseline`."""

import click

from migrator.project.errors import ProjectError
from migrator.verify.environment import ensure_baseline
from migrator.verify.model import VerifyError


@click.command()
def command() -> None:
    """Build a real TensorFlow 1.15 environment in your cache, once, and print its Python.

    \b
    It uses micromamba, conda, uv or Python 3.7, whichever it finds. Then:
      migrator verify OLD NEW --baseline-python "$(migrator baseline)"
    """
    try:
        click.echo(ensure_baseline(lambda step: click.echo(step, err=True)))
    except VerifyError as error:
        raise ProjectError(str(error)) from error
