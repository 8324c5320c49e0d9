"""The summary of a tree on a terminal: causes first, and as much as fits one screen."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import TextIO

from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from migrator.project.model import Migration
from migrator.report.causes import (
    Occurrence,
    RankedCause,
    finding_causes,
    graph_causes,
    held_back_reasons,
    holding_functions,
)
from migrator.report.facts import counted, facts, some
from migrator.report.finding_causes import finding_cause
from migrator.report.terminal import differing_files, finding_line
from migrator.report.text import printable, use_colour

_PLACES_SHOWN = 3
_NAMES_SHOWN = 10
_MARGIN = 6
_LINES_FOR_THE_PROMPT = 1


@dataclass
class _Row:
    count: int  # Of tests.
    name: str
    message: str
    places: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # Each as a whole line, with its place.


@dataclass
class _Section:
    title: str
    colour: str
    rows: list[_Row]
    shown: int = 1


def print_screen(
    migration: Migration, stream: TextIO, *, check: bool, everything: bool, closing: str
) -> None:
    console = Console(file=stream, color_system="standard" if use_colour(stream) else None)
    sections = [section for section in _sections(migration) if section.rows]
    last: list[RenderableType] = [Text(printable(closing))] if closing else []

    def fits(parts: list[RenderableType]) -> bool:
        room = console.height - _LINES_FOR_THE_PROMPT
        return len(parts) <= room and len(console.render_lines(Group(*parts))) <= room

    def in_brief() -> list[RenderableType]:
        return [*chain(*(_in_brief(section, console.width) for section in sections)), *ending]

    parts = [*chain(*map(_in_full, sections)), *_ending(migration, check, everything=True), *last]
    if not everything and not fits(parts):
        ending = list(_ending(migration, check, everything=False)) + last
        growing = deque(sections)
        while growing:  # Each section in turn gets one more row, while there is room.
            section = growing.popleft()
            section.shown += 1
            if section.shown <= len(section.rows) and fits(in_brief()):
                growing.append(section)
            else:
                section.shown -= 1
        parts = in_brief()
    for part in parts:
        # No line end is put into a place, so that it can be clicked and copied.
        console.print(part, soft_wrap=isinstance(part, Text))


def _sections(migration: Migration) -> Iterator[_Section]:
    def shown(place: Occurrence) -> str:
        cell = "" if place.cell is None else f" (cell {place.cell})"
        return f"{migration.root / place.path}:{place.line}{cell}"

    def row(cause: RankedCause) -> _Row:
        places = [shown(place) for place, _ in cause.places.most_common()]
        return _Row(cause.tests, cause.code, cause.message, places)

    found = {cause.code: row(cause) for cause in finding_causes(migration.files)}
    for file, finding in migration.findings:
        found[finding_cause(finding)].findings.append(finding_line(migration, file, finding))
    title = f"Left for a person ({len(migration.findings)}), by the tests that each cause may block"
    yield _Section(title, "yellow", list(found.values()))

    held = list(map(row, graph_causes(migration.files)))
    yield _Section(f"{counted(sum(r.count for r in held), 'test')} in a graph", "magenta", held)

    functions = [
        _Row(len(each.tests), each.name, f"{shown(each.place)} [{each.cause}]")
        for each in holding_functions(migration.files)
    ]
    yield _Section("Functions that hold them there", "magenta", functions)

    trials = [
        _Row(len(tests), some(tests, 1), reason)
        for reason, tests in held_back_reasons(migration.files)
    ]
    yield _Section("Why --verify held conversions back", "magenta", trials)


def _in_full(section: _Section) -> Iterator[RenderableType]:
    yield Text(section.title, f"bold {section.colour}")
    for row in section.rows:
        yield _heading(row, "" if row.findings else row.message)
        yield from (_detail(line, "") for line in row.findings)
        yield from (_detail(place, "cyan") for place in row.places if not row.findings)


def _in_brief(section: _Section, width: int) -> Iterator[RenderableType]:
    yield Text(section.title, f"bold {section.colour}")
    for row in section.rows[: section.shown]:
        yield _heading(row, row.message)
        if row.places:
            yield _detail(_on_one_line(row.places, _PLACES_SHOWN, width - _MARGIN), "cyan")
    if rest := [f"{row.count} {row.name}" for row in section.rows[section.shown :]]:
        yield _detail(f"then {_on_one_line(rest, _NAMES_SHOWN, width - _MARGIN - 5)}", "dim")


def _heading(row: _Row, message: str) -> Table:
    table = Table.grid(Column(width=_MARGIN, style="bold"), Column(overflow="fold"))
    table.add_row(
        str(row.count).rjust(_MARGIN - 1),
        Text.assemble((printable(row.name), "bold"), message and f"  {printable(message)}"),
    )
    return table


def _detail(text: str, style: str) -> Text:
    return Text(" " * _MARGIN + printable(text), style)


def _on_one_line(names: list[str], most: int, width: int) -> str:
    lists = [some(names, count) for count in range(most, 0, -1)]
    return next((each for each in lists if len(each) <= width), lists[-1])


def _ending(migration: Migration, check: bool, everything: bool) -> Iterator[RenderableType]:
    table = Table.grid(Column(width=10, style="bold"), Column(overflow="fold"))
    for label, text in facts(migration, brief=not everything):
        table.add_row(label, Text(printable(text)))
    yield table
    title, paths = differing_files(migration) if check else ("", [])
    if paths and everything:
        yield Text(f"{title}:", "bold")
        yield from (Text(printable(path)) for path in paths)
    elif paths:
        yield Text.assemble((f"{title}: ", "bold"), printable(some(paths, 1)))
    elif migration.leaves_nothing:
        yield Text("The migration left nothing for a person.", "green")
    if not everything:
        yield Text("--all-findings lists the rest.", "dim")
