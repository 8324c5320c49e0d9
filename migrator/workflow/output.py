"""Sends diffs and reports to where the command line asked for them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from migrator.errors import ProjectError
from migrator.project.input.ignore import repository_of
from migrator.project.input.source import Input
from migrator.project.model import Kind, Migration, Outcome
from migrator.project.output.destination import Destination
from migrator.report.text import use_colour
from migrator.storage.writing import write_report
from migrator.workflow.request import Reports

if TYPE_CHECKING:
    from migrator.verify.model import VerifyResult


def require_standard_output() -> None:
    """A summary may go unread, but a diff, a source or a report that was asked for may not."""
    if sys.__stdout__ is None:
        raise ProjectError("standard output is closed, so what was asked for cannot be printed")


def print_diffs(
    source: Input,
    destination: Destination | None,
    outcomes: dict[str, Outcome],
    migration: Migration,
) -> None:
    """Prints how the code would change: in the destination if there is one, else in the source."""
    from migrator.report.diff import unified_diff

    folder = destination.folder if destination else source.root
    prefix, pending = _path_from_here(folder), set(migration.pending)
    for entry in source.entries_after(outcomes):
        if entry.path not in pending or entry.kind in (Kind.FOLDER, Kind.LINK):
            continue
        if entry.kind is Kind.OTHER and outcomes[entry.path].output is None:
            continue
        name = (destination and destination.name) or entry.path
        original = b"" if outcomes[entry.path].is_new else _bytes(source.content(entry))
        old = None if outcomes[entry.path].is_new else original
        if destination:
            old = _bytes(folder / name) if (folder / name).is_file() else None
        new = outcomes[entry.path].output or original
        sys.stdout.buffer.write(
            unified_diff(prefix + name, old, new, colour=use_colour(sys.stdout))
        )
    for name in migration.removed:
        old = _bytes(folder / name)
        sys.stdout.buffer.write(
            unified_diff(prefix + name, old, None, colour=use_colour(sys.stdout))
        )
    sys.stdout.buffer.flush()


def write_reports(
    migration: Migration, verification: "VerifyResult | None", reports: Reports
) -> None:
    if reports.json:
        from migrator.report.json_report import migration_document, to_json

        document = migration_document(migration)
        if verification is not None:
            from migrator.report.verify_json import verify_document

            document["verify"] = verify_document(verification)
        _send(to_json(document), reports.json)
    if reports.html:
        from migrator.report.html import migration_page

        _send(migration_page(migration, verification), reports.html)


def write_verify_reports(result: "VerifyResult", reports: Reports) -> None:
    if reports.json:
        from migrator.report.json_report import to_json
        from migrator.report.verify_json import verify_document

        _send(to_json(verify_document(result)), reports.json)
    if reports.html:
        from migrator.report.html import verification_page

        _send(verification_page(result), reports.html)


def _send(content: bytes, file: str) -> None:
    if file == "-":
        sys.stdout.buffer.write(content)
    else:
        write_report(Path(file), content)


def _bytes(content: bytes | Path) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def _path_from_here(folder: Path) -> str:
    """Within a repository, the prefix with which `| git apply` works from the current folder."""
    here, folder = Path.cwd().resolve(), folder.resolve()
    repository = repository_of(here)
    if repository and repository == repository_of(folder) and folder.is_relative_to(here):
        return "".join(f"{name}/" for name in folder.relative_to(here).parts)
    return ""
