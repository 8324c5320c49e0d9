"""Writes outcomes over their originals."""

from pathlib import Path

from migrator.project.model import Decisions, Migration, Outcome
from migrator.project.record import RECORD_NAME, load_record, save_record
from migrator.project.source import Source
from migrator.project.writing import cannot_write, digest, write_file


def record_path(source: Source) -> Path:
    return source.root / RECORD_NAME


def preview(source: Source, outcomes: dict[str, Outcome]) -> Migration:
    """What writing in place would do."""
    return Migration(
        source.root,
        None,
        [outcome.result for outcome in outcomes.values()],
        pending=[path for path, outcome in outcomes.items() if outcome.output is not None],
        ignored=source.ignored,
    )


def write_in_place(
    source: Source, outcomes: dict[str, Outcome], held_back: Decisions, untried: Decisions | None
) -> Migration:
    migration = preview(source, outcomes)
    migration.written = True
    path = record_path(source)
    try:
        record = load_record(path)
        record.hold_back(held_back, untried, outcomes)
        save_record(path, record)
    except OSError as error:
        migration.errors.append(cannot_write(path, error))
    for name, outcome in outcomes.items():
        if outcome.output is None:
            continue
        path = source.root / name
        try:
            if digest(path) != outcome.read_digest:
                raise OSError("it was edited during the run")
            # Only a file that the user named can be a link, and it stays one.
            write_file(path.resolve(), outcome.output, path.stat().st_mode, only_copy=True)
        except OSError as error:
            migration.errors.append(cannot_write(path, error))
    return migration
