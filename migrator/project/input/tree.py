"""Lists a tree without following its links."""

import os
import stat
from pathlib import Path

from msgspec import Struct, field

from migrator.model.support import RECORD_NAME
from migrator.project.input.ignore import Ignored, Patterns, ignored_in
from migrator.project.model import Entry, Kind
from migrator.source.folders import _NEVER_LISTED, _is_environment
from migrator.storage.writing import PARTIAL_SUFFIX

_KIND_BY_SUFFIX = {".py": Kind.PYTHON, ".pyw": Kind.PYTHON, ".ipynb": Kind.NOTEBOOK}


class Listing(Struct):
    entries: list[Entry] = field(default_factory=list)  # Sorted; a folder before its content.
    ignored: list[str] = field(default_factory=list)
    records: list[str] = field(default_factory=list)  # The folders that hold one.


def list_tree(root: Path, *, respect_gitignore: bool, leave_out: Path | None = None) -> Listing:
    """Lists `root`, but for the folder `leave_out`. Both are resolved paths."""
    listing = Listing()
    folders = [(str(root), "", ignored_in(root) if respect_gitignore else Patterns())]
    while folders:
        folder, prefix, ignored = folders.pop()
        with os.scandir(folder) as scan:
            children = {child.name: child for child in scan}
        if respect_gitignore:
            ignored = ignored.inside(Path(folder), children)
        if RECORD_NAME in children and children[RECORD_NAME].is_file():
            listing.records.append(prefix)
        for name, child in children.items():
            if name in _NEVER_LISTED or name.endswith(PARTIAL_SUFFIX):
                continue
            if leave_out is not None and child.path == str(leave_out):
                continue
            entry = _entry(child, prefix + name, ignored)
            if entry is None:
                listing.ignored.append(prefix + name)
                continue
            listing.entries.append(entry)
            if entry.kind is Kind.FOLDER and not entry.problem:
                folders.append((child.path, f"{entry.path}/", ignored))
    listing.entries.sort(key=lambda entry: entry.path.split("/"))
    listing.ignored.sort()
    return listing


def kind_of_file(path: str) -> Kind:
    suffix = os.path.splitext(path)[1].lower()
    if not suffix and _has_python_shebang(path):
        return Kind.PYTHON
    return _KIND_BY_SUFFIX.get(suffix, Kind.OTHER)


def _entry(child: os.DirEntry[str], path: str, ignored: Ignored) -> Entry | None:
    """None for what is ignored: by git, as an environment, or as a socket, pipe or device."""
    mode = child.stat(follow_symlinks=False).st_mode
    if ignored.match(child.path, is_folder=stat.S_ISDIR(mode)):
        return None
    if stat.S_ISLNK(mode):
        return Entry(path, Kind.LINK)
    if stat.S_ISREG(mode):
        return Entry(path, kind_of_file(child.path), stat.S_IMODE(mode))
    if not stat.S_ISDIR(mode) or _is_environment(child.path):
        return None
    problem = "" if os.access(child.path, os.R_OK | os.X_OK) else "Permission denied"
    return Entry(path, Kind.FOLDER, stat.S_IMODE(mode), problem)


def _has_python_shebang(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            first_line = file.readline(200)
    except OSError:
        return False
    return first_line.startswith(b"#!") and b"python" in first_line
