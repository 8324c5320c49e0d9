"""`migrator baseline`."""

import re
from functools import partial

import click

from migrator.errors import ProjectError
from migrator.verify.baseline.environment import ensure_baseline, ensure_keras_baseline
from migrator.verify.model import VerifyError


def _release(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if given is not None and not re.fullmatch(r"2\.[0-3]\.\d", given):
        raise click.BadParameter(f"{given!r} is no release from 2.0.0 to 2.3.1, such as 2.2.4")
    return given


@click.command()
@click.option(
    "--keras",
    metavar="VERSION",
    callback=_release,
    help="Add this release of standalone Keras, such as 2.2.4, in an environment of its own.",
)
def command(keras: str | None) -> None:
    """Build a real TensorFlow 1.15 environment in your cache, once, and print its Python.

    \b
    It uses micromamba, conda, uv or Python 3.7, whichever it finds. Then:
      migrator verify OLD NEW --baseline-python "$(migrator baseline)"
    """
    say = partial(click.echo, err=True)
    try:
        click.echo(ensure_keras_baseline(keras, say) if keras else ensure_baseline(say))
    except VerifyError as error:
        raise ProjectError(str(error)) from error
