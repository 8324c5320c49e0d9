"""Options that several commands share."""

import click


def _variables(_: click.Context, __: click.Parameter, given: list[str]) -> dict[str, str]:
    if not given:
        return {}
    from migrator.verify.configured import parse_variable
    from migrator.verify.model import VerifyError

    try:
        return dict(map(parse_variable, given))
    except VerifyError as error:
        raise click.BadParameter(str(error)) from error


baseline_env = click.option(
    "--baseline-env",
    multiple=True,
    callback=_variables,
    metavar="NAME=VALUE",
    help="A variable for the original's tests alone. Repeatable.",
)
