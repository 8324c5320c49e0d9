"""Brings a migration's findings in line with people's edits and with what the tests showed."""

from collections.abc import Iterable

from msgspec.structs import replace

from migrator.model import Finding
from migrator.project.destination import Destination
from migrator.project.model import Kind, Migration, Outcome
from migrator.project.source import Input


def judge_hand_edits(
    migration: Migration, source: Input, destination: Destination, outcomes: dict[str, Outcome]
) -> None:
    from migrator.workflow.hand_edits import HandEdits

    entries = {entry.path: entry for entry in source.entries_after(outcomes)}
    names = {path: destination.name or path for path in entries}
    modules = [names[path] for path, entry in entries.items() if entry.kind is Kind.PYTHON]
    edits = HandEdits(destination.folder, [*modules, *migration.foreign])
    for position, file in enumerate(migration.files):
        is_code = file.path in entries and entries[file.path].kind is not Kind.OTHER
        if file.path in migration.edited and (file.findings or is_code):
            outcome = outcomes[file.path]
            content = b"" if outcome.is_new else source.content(entries[file.path])
            original = content if isinstance(content, bytes) else content.read_bytes()
            left = edits.findings(
                names[file.path], file.findings, original, outcome.output or original
            )
            migration.files[position] = replace(file, findings=left)


def add_findings(migration: Migration, found: Iterable[tuple[str, Finding]]) -> None:
    """A line has one finding for a failure: one of the same rule gives way, another stands."""
    positions = {file.path: position for position, file in enumerate(migration.files)}
    for path, new in found:
        file = migration.files[positions[path]]
        there = [f for f in file.findings if (f.line, f.cell) == (new.line, new.cell)]
        if new.line > 1 and there and all(f.rule != new.rule for f in there):
            continue
        findings = [f for f in file.findings if f not in there or f.rule != new.rule] + [new]
        findings.sort(key=lambda finding: (finding.cell or 0, finding.line))
        migration.files[positions[path]] = replace(file, findings=findings)
