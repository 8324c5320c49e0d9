"""The summary of a migration, as text."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TextIO

import click

from migrator.model import FileResult, Finding, Mode, Status
from migrator.project.model import Migration
from migrator.project.requirements import pinned

_NAMES_SHOWN = 5
_REASONS_SHOWN = 5
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def use_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def print_error(message: str) -> None:
    click.echo(f"error: {message}", err=True)


def print_summary(migration: Migration, stream: TextIO, *, check: bool = False) -> None:
    for line in _summary(migration, check):
        click.echo(line, stream, color=use_colour(stream))


def _summary(migration: Migration, check: bool) -> Iterator[str]:
    for label, text in _facts(migration):
        yield f"{click.style(label.ljust(10), bold=True)}{printable(text)}".rstrip()
    if check and (differing := migration.pending + migration.foreign):
        title = "Would change" if migration.destination is None else "Not as the source migrates"
        yield click.style(f"\n{title}:", bold=True)
        yield from (printable(_shown_path(migration, path)) for path in differing)
    if findings := migration.findings:
        yield click.style(f"\nLeft for a person ({len(findings)}):", fg="yellow", bold=True)
        yield from (_finding_line(migration, file, finding) for file, finding in findings)
    elif not migration.errors and not (check and differing):
        yield click.style("\nThe migration left nothing for a person.", fg="green")


def _facts(migration: Migration) -> Iterator[tuple[str, str]]:
    files = migration.files
    statuses = Counter(file.status for file in files)
    words = {status: str(status) for status in Status}
    if migration.destination is None:
        words[Status.COPIED] = "not examined"
        words[Status.CHANGED] = "changed" if migration.written else "to change"
    yield "Files", ", ".join(f"{statuses[s]} {words[s]}" for s in Status if statuses[s]) or "none"
    yield from _left_alone(files)
    if modes := Counter(test.mode for file in files for test in file.tests):
        yield "Tests", ", ".join(f"{modes[mode]} {mode}" for mode in Mode)
    rules = Counter(change.rule for file in files for change in file.changes).most_common()
    for index, (rule, count) in enumerate(rules):
        yield "" if index else "Changes", f"{count:>{len(str(rules[0][1]))}} {rule}"
    if migration.requirements:
        yield "Needs", ", ".join(map(_requirement, migration.requirements))
    if migration.held_back:
        yield "Held back", _some(migration.held_back)
    if migration.ignored:
        yield "Ignored", _some(migration.ignored)
    if migration.foreign:
        yield "Kept", f"{_some(migration.foreign)} (only in {migration.destination})"


def _left_alone(files: list[FileResult]) -> Iterator[tuple[str, str]]:
    by_reason = defaultdict(list)
    for file in files:
        if file.left_alone:
            by_reason[file.left_alone].append(file.path)
    groups = sorted(by_reason.items(), key=lambda group: -len(group[1]))
    for index, (reason, paths) in enumerate(groups[:_REASONS_SHOWN]):
        which = paths[0] if len(paths) == 1 else f"{len(paths)} files"
        yield "" if index else "Version", f"{which} taken for TensorFlow 2: {reason}"
    if others := sum(len(paths) for _, paths in groups[_REASONS_SHOWN:]):
        yield "", f"{others} more for other reasons, which --json lists"


def _requirement(name: str) -> str:
    if name == pinned(name) == "tf-keras":
        return "tf-keras (of your TensorFlow's version: tf-keras==2.N.*)"
    return pinned(name)


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _shown_path(migration: Migration, path: str) -> str:
    if migration.destination is None:
        return str(migration.root / path)
    is_file = not migration.destination.is_dir() and len(migration.files) == 1
    return str(migration.destination if is_file else migration.destination / path)


def _finding_line(migration: Migration, file: FileResult, finding: Finding) -> str:
    place = printable(f"{migration.root / file.path}:{finding.line}:")
    cell = "" if finding.cell is None else f"cell {finding.cell}: "
    rule = click.style(f"[{finding.rule}]", dim=True)
    return f"{click.style(place, bold=True)} {cell}{printable(finding.message)} {rule}"
