"""What a destination holds that a migration into it would leave as it is."""

from collections.abc import Callable
from pathlib import Path

from migrator.model import Status
from migrator.project.destination import Destination
from migrator.project.model import Kind, Outcome
from migrator.project.record import RECORD_NAME, Rulings, load_record
from migrator.project.source import Input
from migrator.project.sync import Sync
from migrator.project.tree import list_tree
from migrator.project.writing import digest


def kept_files(
    source: Input,
    destination: Destination,
    migrate: Callable[[], dict[str, Outcome]],
    *,
    force: bool,
) -> dict[str, Path]:
    """People's edits and additions, by their paths in the source."""
    folder, written = destination.folder, load_record(destination.record_path).files
    ours = {entry.path for entry in source.entries}
    names = {path: destination.name or path for path in ours}
    if source.is_tree and folder.is_dir():
        listed = list_tree(folder.resolve(), respect_gitignore=True).entries
        names |= {e.path: e.path for e in listed if e.kind not in (Kind.FOLDER, Kind.LINK)}
    names.pop(RECORD_NAME, None)
    theirs = {
        path: file
        for path, name in names.items()
        if (file := folder / name).is_file()
        and not file.is_symlink()
        and digest(file) != written.get(name)
    }
    if not theirs:
        return {}
    outcomes = migrate()
    files = Sync(source, destination, write=False, force=force).run(outcomes, Rulings()).files
    replaced = {file.path for file in files if file.status is not Status.KEPT}
    return {path: file for path, file in theirs.items() if path not in replaced}
