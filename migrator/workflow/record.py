"""One recording of an original, from its settings to the summary."""

from dataclasses import replace
from pathlib import Path

import click

from migrator.errors import ProjectError
from migrator.report.progress import progress
from migrator.report.text import printable
from migrator.verify.model import VerifyError
from migrator.verify.record.drift import drift
from migrator.verify.record.tree import Recorded, record_tree
from migrator.workflow.verify import VerifyRequest, baseline_for, settings_for

_EMULATED = (
    "This is TensorFlow 2 behaving as 1.x. To record the real one, add "
    '--baseline-python "$(python -m migrator baseline)".'
)


def run_recording(request: VerifyRequest, *, check: bool) -> bool:
    """`request.new` is the recording. Says whether all is well."""
    try:
        with baseline_for(request) as baseline:
            settings = replace(settings_for(request, baseline), devices=request.devices)
            if check:
                lines = drift(request.old, request.new, settings)
                click.echo("\n".join(map(printable, lines)) or "The recording is up to date.")
                return not lines
            with progress("Recording") as update:
                recorded = record_tree(
                    request.old, request.new, settings, baseline.origin, lambda *at: update(*at[:2])
                )
    except VerifyError as error:
        raise ProjectError(str(error)) from error
    _print(recorded, request.new, is_emulated=recorded.baseline.startswith("embedded"))
    return bool(recorded.outcomes["passed"]) and not recorded.failures


def _print(recorded: Recorded, folder: Path, *, is_emulated: bool) -> None:
    for name, message in sorted(recorded.failures.items()):
        click.echo(printable(f"{name}: the original fails: {' '.join(message.split())[:200]}"))
    counts = ", ".join(f"{count} {outcome}" for outcome, count in recorded.outcomes.most_common())
    click.echo(f"Baseline  {recorded.baseline}")
    click.echo(printable(f"Recorded  {counts}, in {folder}"))
    if is_emulated:
        click.echo(_EMULATED)
