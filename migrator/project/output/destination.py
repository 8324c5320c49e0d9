"""Where a migration goes, and whether it may go there."""

import os
from pathlib import Path

from msgspec import Struct

from migrator.errors import ProjectError
from migrator.model.support import RECORD_NAME
from migrator.project.input.source import Input
from migrator.storage.cache import cache_folder
from migrator.storage.writing import digest


class Destination(Struct, frozen=True):
    folder: Path
    name: str | None = None  # Of the one file to write, where the user named a file.

    @property
    def path(self) -> Path:
        return self.folder / (self.name or "")

    @property
    def record_path(self) -> Path:
        if self.name is None:
            return self.folder / RECORD_NAME
        # The folder around a lone file is not ours to write in.
        key = digest(os.fsencode(self.folder.resolve() / self.name))
        return cache_folder() / "records" / f"{key}.json"


def choose_destination(source: Input, given: str) -> Destination:
    """Like `cp`, puts one file into a folder that exists or is spelled with a final slash."""
    path = Path(given)
    if source.is_tree:
        if os.path.lexists(path) and not path.is_dir():
            raise ProjectError(f"{path}: is not a folder, and the source is one")
        _refuse_same(source.root, path)
        if any(_is_same(above, path) for above in source.root.resolve().parents):
            raise ProjectError(f"{source.root} is inside {path}; choose a destination beside it")
        return Destination(path)
    name = source.entries[0].path
    into_folder = path.is_dir() or given.endswith(("/", os.sep))
    if source.piped is None:
        _refuse_same(source.root / name, path / name if into_folder else path)
    if not into_folder and path.exists() and not path.is_file():
        raise ProjectError(f"{path}: is not a regular file; use --diff, or - for standard input")
    return Destination(path) if into_folder else Destination(path.parent, path.name)


def _refuse_same(source: Path, destination: Path) -> None:
    if _is_same(source, destination):
        raise ProjectError(f"{source} and {destination} are the same; use --in-place to rewrite it")


def _is_same(existing: Path, other: Path) -> bool:
    resolved = other.resolve()  # Also sees through `missing/..`.
    return resolved.exists() and existing.samefile(resolved)
