"""`migrator record OLD RECORDING`."""

from typing import Any

import click

from migrator.cli import DONE, LEFT_FOR_A_PERSON
from migrator.cli.original_side import PATH, original_side
from migrator.workflow.record import run_recording
from migrator.workflow.request import Original, Reports, taken_from
from migrator.workflow.verify import VerifyRequest


@click.command(
    epilog="Exit status: 0 all is recorded; 1 an original fails, which is recorded too, or "
    "--check found a difference; 2 an error."
)
@click.argument("old", type=PATH)
@click.argument("new", type=PATH, metavar="RECORDING")
@original_side(devices="Repeatable. The CPU is always recorded.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if OLD does something else now.")
def command(check: bool, **arguments: Any) -> int:
    """Run the tests and commands of OLD, and keep what they do in the folder RECORDING.

    Commit that folder. `migrator verify RECORDING NEW` then needs neither OLD nor TensorFlow 1.
    """
    arguments["recording"] = None
    original, reports = taken_from(arguments, Original), Reports(None, None)
    request = VerifyRequest(
        **arguments, tolerances={}, no_cache=True, original=original, reports=reports
    )
    return DONE if run_recording(request, check=check) else LEFT_FOR_A_PERSON
