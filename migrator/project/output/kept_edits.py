"""What a destination holds that a migration into it would leave as it is."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from migrator.model.results import Status
from migrator.model.support import RECORD_NAME, is_support_module
from migrator.project.input.source import Input
from migrator.project.input.tree import list_tree
from migrator.project.memory.pending_writes import Intentions
from migrator.project.memory.record_file import Rulings, load_record
from migrator.project.model import Kind, Outcome
from migrator.project.output.destination import Destination
from migrator.project.output.sync import Sync
from migrator.storage.writing import digest

_CODE = (Kind.PYTHON, Kind.NOTEBOOK)


def bound_for(source: Input, destination: Destination, *, force: bool) -> Input:
    """The source, with what its support modules have to know of the destination."""
    folder, written = destination.folder, load_record(destination.record_path).files
    begun = set(Intentions(destination.record_path).read())
    ours = set(source.code_paths())
    names = {path: destination.name or path for path in ours}
    if source.is_tree and folder.is_dir():
        listed = list_tree(folder.resolve(), respect_gitignore=False).entries
        names |= {entry.path: entry.path for entry in listed if entry.kind in _CODE}
    in_source = {entry.path for entry in source.entries}

    def stays(path: str, name: str) -> bool:
        now = digest(folder / name)
        is_ours = now == written.get(name) or (name, now) in begun
        if path in in_source or (is_support_module(path) and name in written):
            return not is_ours and not force
        return not is_ours or not force

    return replace(
        source,
        staying={
            path: folder / name
            for path, name in names.items()
            if _is_plain_file(folder / name) and stays(path, name)
        },
        destination=folder if source.is_tree else None,
        delivered=sorted(filter(is_support_module, {*written, *names.keys() - in_source})),
    )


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
        if _is_plain_file(file := folder / name) and digest(file) != written.get(name)
    }
    if not theirs:
        return {}
    outcomes = migrate()
    sync = Sync(source, destination, write=False, force=force)
    files = sync.run(outcomes, Rulings(), {}).files
    replaced = {file.path for file in files if file.status is not Status.KEPT}
    return {path: file for path, file in theirs.items() if path not in replaced}


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
