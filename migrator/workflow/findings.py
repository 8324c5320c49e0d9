"""Brings a migration's findings in line with people's edits and with what the tests showed."""

from collections.abc import Iterable

from msgspec.structs import replace

from migrator.model.options import Options
from migrator.model.results import Finding
from migrator.model.support import is_support_module
from migrator.project.input.source import Input
from migrator.project.model import Kind, Migration, Outcome
from migrator.project.output.destination import Destination
from migrator.project.output.ledger import States


def judge_hand_edits(
    migration: Migration,
    source: Input,
    destination: Destination,
    outcomes: dict[str, Outcome],
    states: States,
    options: Options,
) -> None:
    from migrator.workflow.hand_edits import HandEdits, on_unedited_lines

    entries = {entry.path: entry for entry in source.entries_after(outcomes)}
    named = {destination.name or path: state for path, state in states.items()}
    edits = HandEdits(destination, named, options)
    for position, file in enumerate(migration.files):
        if file.path not in migration.edited:
            continue
        entry, outcome = entries[file.path], outcomes[file.path]
        name, is_code = destination.name or file.path, entry.kind is not Kind.OTHER
        others = [f for f in file.findings if f.rule == "dependencies" or not is_code]
        if not (others or is_code):
            continue
        content = b"" if outcome.is_new else source.content(entry)
        original = content if isinstance(content, bytes) else content.read_bytes()
        migrated, held = outcome.output or original, (destination.folder / name).read_bytes()
        left = on_unedited_lines(others, original, migrated, held)
        left += file.findings if is_support_module(name) else []
        left += (
            edits.findings(name, entry.kind, file.findings, original, migrated) if is_code else []
        )
        migration.files[position] = replace(file, findings=left)


def add_findings(migration: Migration, found: Iterable[tuple[str, Finding]]) -> None:
    """A line has one finding for a failure: one of the same rule gives way, another stands."""
    positions = {file.path: position for position, file in enumerate(migration.files)}
    for path, new in found:
        file = migration.files[positions[path]]
        there = [f for f in file.findings if (f.line, f.cell) == (new.line, new.cell)]
        if new.tests and new.line > 1 and there and all(f.rule != new.rule for f in there):
            continue
        findings = [f for f in file.findings if f not in there or f.rule != new.rule] + [new]
        findings.sort(key=lambda finding: (finding.cell or 0, finding.line))
        migration.files[positions[path]] = replace(file, findings=findings)
