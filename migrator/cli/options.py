"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click
from click.decorators import FC

from migrator.settings import PYTHONS


def _variables(_: click.Context, __: click.Parameter, given: list[str]) -> dict[str, str]:
    if not given:
        return {}
    from migrator.verify.check.settings import parse_variable
    from migrator.verify.model import VerifyError

    try:
        return dict(map(parse_variable, given))
    except VerifyError as error:
        raise click.BadParameter(str(error)) from error


def _python(_: click.Context, __: click.Parameter, given: str | None) -> Path | None:
    if given is None:
        return None
    from migrator.verify.model import VerifyError
    from migrator.verify.run.named_python import parse_python

    try:
        return parse_python(given)
    except VerifyError as error:
        raise click.UsageError(str(error)) from error


def baseline_python(help: str) -> Callable[[FC], FC]:
    return click.option("--baseline-python", metavar="PATH", callback=_python, help=help)


python = click.option(
    "--python",
    type=click.Choice(PYTHONS),
    help="The Python that the original ran on, where its code does not say.",
)
baseline_env = click.option(
    "--baseline-env",
    multiple=True,
    callback=_variables,
    metavar="NAME=VALUE",
    help="A variable for the original's tests alone. Repeatable.",
)

recording = click.option(
    "--recording",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A recording that answers for the original, which is then not run.",
)


def refuse_two_baselines(has_recording: bool, python: Path | None) -> None:
    if has_recording and python:
        raise click.UsageError(
            "a recording is the baseline, so there is none for --baseline-python"
        )


cwd = click.option("--cwd", metavar="DIR", help="Where commands run, relative to the trees.")
