"""`migrator verify OLD NEW`."""

from typing import Any

import click

from migrator.cli import DONE, LEFT_FOR_A_PERSON
from migrator.cli.options import recording, refuse_two_baselines
from migrator.cli.original_side import PATH, original_side
from migrator.verify.compare.tolerances import parse_tolerance
from migrator.verify.model import Tolerance, VerifyError
from migrator.workflow.request import Original, Reports, taken_from
from migrator.workflow.verify import VerifyRequest, run_verification


def _tolerances(_: click.Context, __: click.Parameter, given: list[str]) -> dict[str, Tolerance]:
    try:
        return dict(map(parse_tolerance, given))
    except VerifyError as error:
        raise click.BadParameter(str(error)) from error


def _report_file(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name and name.endswith((".py", ".ipynb")):
        raise click.BadParameter(f"a report would overwrite code in {name}")
    return name


@click.command(
    epilog="Exit status: 0 each test is equivalent or skipped; 1 one is not, or nothing was "
    "compared; 2 an error."
)
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@original_side(devices="Repeatable. Default: the CPU, and the GPU if there is one.")
@recording
@click.option(
    "--tolerance",
    "tolerances",
    multiple=True,
    callback=_tolerances,
    metavar="DTYPE=RTOL,ATOL",
    help="Such as float32=1e-4,1e-6. Repeatable.",
)
@click.option("--no-cache", is_flag=True, help="Run the baseline again even if nothing changed.")
@click.option("--json", metavar="FILE", callback=_report_file, help="Write a report as JSON.")
@click.option("--html", metavar="FILE", callback=_report_file, help="Write a page for review.")
def command(**arguments: Any) -> int:
    """Run the tests of OLD and of NEW, and compare what each fetches and asserts.

    OLD may be a recording. A TEST_PATH is a folder, a file or a test id. It is relative to both
    trees, as are notebooks and commands.
    """
    original, reports = taken_from(arguments, Original), taken_from(arguments, Reports)
    request = VerifyRequest(**arguments, original=original, reports=reports)
    refuse_two_baselines(request.has_recording, original.baseline_python)
    return DONE if run_verification(request).ok else LEFT_FOR_A_PERSON
