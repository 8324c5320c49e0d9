"""The summary of a migration, as text."""

from collections.abc import Iterator

import click

from migrator.model.results import FileResult, Finding, Mode
from migrator.project.model import Migration
from migrator.report.facts import facts, some
from migrator.report.text import printable

_CAUSES_SHOWN = 15
_FUNCTIONS_SHOWN = 5


def differing_files(migration: Migration) -> tuple[str, list[str]]:
    """What `--check` found, and a title for it."""
    title = "Would change" if migration.destination is None else "Not as the source migrates"
    return title, [_shown_path(migration, path) for path in migration.pending + migration.foreign]


def finding_line(migration: Migration, file: FileResult, finding: Finding) -> str:
    cell = "" if finding.cell is None else f"cell {finding.cell}: "
    return f"{migration.root / file.path}:{finding.line}: {cell}{finding.message} [{finding.rule}]"


def summary_lines(migration: Migration, check: bool, everything: bool) -> Iterator[str]:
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
