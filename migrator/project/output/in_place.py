"""Writes outcomes over their originals."""

import os
from collections.abc import Iterator
from pathlib import Path

from migrator.model.support import RECORD_NAME, is_support_module
from migrator.project.input.source import Input
from migrator.project.memory.record_file import Rulings
from migrator.project.model import Migration, Outcome
from migrator.project.output.ledger import Ledger
from migrator.storage.writing import cannot_write, digest, write_file


def record_path(source: Input) -> Path:
    return source.root / RECORD_NAME


def preview(source: Input, outcomes: dict[str, Outcome]) -> Migration:
    """What writing in place would do."""
    return Migration(
        source.root,
        None,
        [outcome.result for outcome in outcomes.values()],
        pending=[path for path, outcome in outcomes.items() if outcome.is_pending],
        ignored=source.ignored,
        removed=[path for path, outcome in outcomes.items() if outcome.is_removed],
    )


def write_in_place(
    source: Input, outcomes: dict[str, Outcome], rulings: Rulings, ledger: Ledger
) -> Migration:
    migration = preview(source, outcomes)
    migration.written = True
    try:
        ledger.begin(rulings)
    except OSError as error:
        rest = " No other file was written, since a later run would not know which."
        migration.errors.append(cannot_write(ledger.path, error) + rest)
        return migration
    migration.errors += _write_all(source, outcomes)
    try:
        if not migration.errors:
            ledger.finish()
    except OSError as error:
        migration.errors.append(cannot_write(ledger.path, error))
    return migration


def _write_all(source: Input, outcomes: dict[str, Outcome]) -> Iterator[str]:
    """Yields a message for each file that could not be written."""
    # Whenever the run ends, each file finds what it imports: modules grow first, and shrink last.
    changed = {name: outcome for name, outcome in outcomes.items() if outcome.is_pending}
    imported = {helper.path for outcome in changed.values() for helper in outcome.result.helpers}
    unwritten: set[str] = set()
    for name in sorted(changed, key=lambda name: (name not in imported, is_support_module(name))):
        path = source.root / name
        try:
            if missing := unwritten & {helper.path for helper in changed[name].result.helpers}:
                raise OSError(f"it would import {min(missing)}, which was not written")
            if unwritten and is_support_module(name) and name not in imported:
                raise OSError("a file that was not written may still import it")
            _write(path, changed[name])
        except OSError as error:
            unwritten.add(name)
            yield cannot_write(path, error)


def _write(path: Path, outcome: Outcome) -> None:
    assert outcome.output is not None
    if os.path.lexists(path) if outcome.is_new else digest(path) != outcome.read_digest:
        raise OSError("it was edited during the run")
    if outcome.is_removed:
        path.unlink()
    elif outcome.is_new:
        write_file(path, outcome.output)
    else:
        # Only a file that the user named can be a link, and it stays one.
        write_file(path.resolve(), outcome.output, path.stat().st_mode, only_copy=True)
