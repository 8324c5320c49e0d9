"""The summary of a migration, as text."""

import os
import re
from collections.abc import Iterator
from typing import TextIO

import click

from migrator.model import FileResult, Finding, Mode
from migrator.project.model import Migration
from migrator.report.facts import facts, some

_CAUSES_SHOWN = 15
_FUNCTIONS_SHOWN = 5
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def use_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def print_error(message: str) -> None:
    click.echo(f"error: {message}", err=True)


def print_summary(
    migration: Migration,
    stream: TextIO,
    *,
    check: bool = False,
    all_findings: bool = False,
    closing: str = "",
) -> None:
    """A pipe gets a line for each finding. So does one file, whose run should start at once."""
    if stream.isatty() and len(migration.files) > 1:
        from migrator.report.screen import print_screen

        print_screen(migration, stream, check=check, everything=all_findings, closing=closing)
        return
    for line in _summary(migration, check, all_findings):
        click.echo(line, stream, color=use_colour(stream))
    if closing:
        click.echo(printable(closing), stream)


def differing_files(migration: Migration) -> tuple[str, list[str]]:
    """What `--check` found, and a title for it."""
    title = "Would change" if migration.destination is None else "Not as the source migrates"
    return title, [_shown_path(migration, path) for path in migration.pending + migration.foreign]


def finding_line(migration: Migration, file: FileResult, finding: Finding) -> str:
    cell = "" if finding.cell is None else f"cell {finding.cell}: "
    return f"{migration.root / file.path}:{finding.line}: {cell}{finding.message} [{finding.rule}]"


def _summary(migration: Migration, check: bool, everything: bool) -> Iterator[str]:
    for label, text in [*facts(migration), *_graph_facts(migration, everything)]:
        yield f"{click.style(label.ljust(10), bold=True)}{printable(text)}".rstrip()
    title, differing = differing_files(migration) if check else ("", [])
    if differing:
        yield click.style(f"\n{title}:", bold=True)
        yield from map(printable, differing)
    if findings := migration.findings:
        yield click.style(f"\nLeft for a person ({len(findings)}):", fg="yellow", bold=True)
        yield from (printable(finding_line(migration, *found)) for found in findings)
    elif migration.leaves_nothing and not differing:
        yield click.style("\nThe migration left nothing for a person.", fg="green")


def _graph_facts(migration: Migration, everything: bool) -> Iterator[tuple[str, str]]:
    """No place is written as `path:line`, which scripts would take for a finding."""
    if not any(test.mode is Mode.GRAPH for file in migration.files for test in file.tests):
        return
    from migrator.report.causes import graph_causes, held_back_reasons, holding_functions

    causes = [(c.tests, f"{c.code}: {c.message}") for c in graph_causes(migration.files)]
    functions = [
        (len(f.tests), f"{f.name}, at {_in_words(migration, *f.place)} ({f.cause})")
        for f in holding_functions(migration.files)
    ]
    trials = [
        (len(tests), f"{some(tests, 1)}: {reason}")
        for reason, tests in held_back_reasons(migration.files)
    ]
    for label, rows, limit in (
        ("In graph", causes, _CAUSES_SHOWN),
        ("Held by", functions, _FUNCTIONS_SHOWN),
        ("On trial", trials, _CAUSES_SHOWN),
    ):
        shown = rows if everything else rows[:limit]
        for index, (count, text) in enumerate(shown):
            yield "" if index else label, f"{count:>{len(str(rows[0][0]))}} {text}"
        if rest := len(rows) - len(shown):
            yield "", f"and {rest} more, which --all-findings lists"


def _in_words(migration: Migration, path: str, line: int, cell: int | None) -> str:
    return f"line {line} of " + (f"cell {cell} of " if cell else "") + str(migration.root / path)


def _shown_path(migration: Migration, path: str) -> str:
    if migration.destination is None:
        return str(migration.root / path)
    is_file = not migration.destination.is_dir() and len(migration.files) == 1
    return str(migration.destination if is_file else migration.destination / path)
