"""What `migrator status` prints."""

from collections.abc import Iterator

import click

from migrator.knowledge.native import CAUSES
from migrator.project.status import Status
from migrator.report.facts import counted
from migrator.report.text import printable

_ADVICE = {cause.code: cause.advice for cause in CAUSES}


def status_lines(status: Status) -> Iterator[str]:
    for left in status.by_cause():
        frees = f"; then {counted(len(left.freed), 'more file')} would be native" * bool(left.freed)
        yield click.style(f"{left.cause}: {counted(len(left.places), 'use')}{frees}", bold=True)
        yield f"  {_ADVICE[left.cause]}"
        for path, use in left.places:
            yield printable(f"  {status.root / path}:{use.line}: {use.name}")
        yield ""
    old = [uses for uses in status.uses.values() if uses]
    if old:
        total = counted(sum(map(len, old)), "use")
        yield f"{total} of TensorFlow 1, in {len(old)} of {counted(len(status.uses), 'file')}."
    elif not status.unreadable:
        yield f"No TensorFlow 1 is left in {counted(len(status.uses), 'file')}."


def added_lines(status: Status) -> Iterator[str]:
    for path, before, uses in status.added():
        cause = uses[0].cause
        yield printable(
            f"{status.root / path}: {cause}: {counted(len(uses), 'use')}, up from {before}"
        )
        yield f"  {_ADVICE[cause]}"
        yield from (printable(f"  {status.root / path}:{use.line}: {use.name}") for use in uses)
