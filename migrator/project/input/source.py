"""What is to be migrated: a tree, one file among its neighbours, or standard input."""

import os
import stat
import sys
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.errors import ProjectError
from migrator.project.input.dependency_files import declarations_around, is_declaration
from migrator.project.input.ignore import Patterns
from migrator.project.input.tree import kind_of_file, list_tree
from migrator.project.memory.recall import Memory
from migrator.project.model import Entry, Kind, Outcome
from migrator.settings import ProjectSettings

MAX_BYTES = {Kind.PYTHON: 5_000_000, Kind.NOTEBOOK: 100_000_000}
LOADED_UNNAMED = ("conftest.py", "__init__.py")  # No import has to name these.


class Input(Struct, frozen=True):
    root: Path  # The folder that `entries` are relative to, as the user spelled it.
    entries: list[Entry]
    context: Path  # The folder that `modules` are relative to: `root`, or one above it.
    modules: list[str]  # The Python files and declarations that analysis may consult.
    prefix: str = ""  # What turns the path of an entry into a path in `context`.
    ignored: list[str] = field(default_factory=list)
    is_tree: bool = False
    piped: bytes | None = None
    recorded: list[str] = field(default_factory=list)  # Folders in `context` with a record.
    memory: Memory = field(default_factory=Memory)
    destination: Path | None = None  # The folder that a tree goes to.
    staying: dict[str, Path] = field(default_factory=dict)  # Code there that is not overwritten.
    delivered: list[str] = field(default_factory=list)  # The support modules that it was given.

    def code_paths(self) -> list[str]:
        return [entry.path for entry in self.entries if entry.kind in MAX_BYTES]

    def content(self, entry: Entry) -> bytes | Path:
        """The original, for copying."""
        return self.root / entry.path if self.piped is None else self.piped

    def entries_after(self, outcomes: dict[str, Outcome]) -> list[Entry]:
        """Those of the migrated tree, where support modules may have come or gone."""
        removed = {path for path, outcome in outcomes.items() if outcome.is_removed}
        entries = [entry for entry in self.entries if entry.path not in removed]
        new = [Entry(path, Kind.PYTHON) for path, outcome in outcomes.items() if outcome.is_new]
        return sorted(entries + new, key=lambda entry: entry.path.split("/")) if new else entries

    def read(self, entry: Entry) -> bytes:
        """The original of a source file, cut off one byte past the size limit."""
        if self.piped is not None:
            return self.piped
        return self.original(entry.path, MAX_BYTES[entry.kind] + 1)

    def original(self, path: str, limit: int = sys.maxsize) -> bytes:
        """What is migrated: the file or, if a run that it finishes changed it, what it held."""
        data, full = _read_up_to(self.root / path, limit), self.prefix + path
        return self.memory.before(full, data) if self.memory.redoes(full) else data

    def readable(self, path: str) -> bytes | None:
        """`original`, or None for what is no file, cannot be read or is past the size limit."""
        data = read_module(self.root / path) if os.path.isfile(self.root / path) else None
        full = self.prefix + path
        return self.memory.before(full, data) if data and self.memory.redoes(full) else data


def read_module(path: Path | str) -> bytes | None:
    """None for a file that cannot be read or is past the size limit."""
    try:
        data = _read_up_to(path, MAX_BYTES[Kind.PYTHON] + 1)
    except OSError:
        return None
    return data if len(data) <= MAX_BYTES[Kind.PYTHON] else None


def open_source(path: Path, settings: ProjectSettings, destination: Path | None = None) -> Input:
    if path.is_dir():
        return _open_tree(path, settings, destination)
    if path.is_file():
        return _open_file(path, settings)
    problem = "is neither a file nor a folder" if path.exists() else "no such file or folder"
    raise ProjectError(f"{path}: {problem}")


def piped_source(data: bytes) -> Input:
    is_notebook = data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and b'"nbformat"' in data
    entry = Entry("stdin.ipynb", Kind.NOTEBOOK) if is_notebook else Entry("stdin.py", Kind.PYTHON)
    return Input(Path(), [entry], Path(), [], piped=data)


def _open_tree(path: Path, settings: ProjectSettings, destination: Path | None) -> Input:
    root = path.resolve()
    leave_out = destination.resolve() if destination else None
    listing = list_tree(root, respect_gitignore=settings.respect_gitignore, leave_out=leave_out)
    # The folders that lead to a destination inside the source may exist for its sake alone.
    above = set(leave_out.parents) if leave_out else set()
    entries = [
        entry
        for entry in listing.entries
        if entry.kind is not Kind.FOLDER
        or root / entry.path not in above
        or any(other.path.startswith(f"{entry.path}/") for other in _files(listing.entries))
    ]
    declarations = [
        entry.path
        for entry in _files(entries)
        if is_declaration(entry.path) and os.path.isfile(root / entry.path)
    ]
    declarations += declarations_around(root, root)
    return Input(
        path,
        _apply_exclusions(root, entries, settings),
        root,
        sorted({*_modules(entries), *declarations}),
        ignored=listing.ignored,
        is_tree=True,
        recorded=listing.records,
    )


def _open_file(path: Path, settings: ProjectSettings) -> Input:
    folder = context = path.parent.resolve()
    while _is_package(context) and context != context.parent:
        context = context.parent
    prefix = "".join(f"{name}/" for name in folder.relative_to(context).parts)
    kind = kind_of_file(str(path)) if path.suffix else Kind.PYTHON
    entries = [Entry(path.name, kind, stat.S_IMODE(path.stat().st_mode))]
    modules, recorded = _importable_from(context)
    return Input(
        path.parent,
        _apply_exclusions(folder, entries, settings),
        context,
        sorted({*modules, *declarations_around(folder, context)}),
        prefix,
        recorded=recorded,
    )


def _importable_from(folder: Path) -> tuple[list[str], list[str]]:
    """The modules in a folder and in its packages, and the folders of the records there."""
    modules, recorded = [], []
    for name in sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []:
        if name.endswith(".py") and os.path.isfile(folder / name):
            modules.append(name)
        elif _is_package(folder / name):
            listing = list_tree((folder / name).resolve(), respect_gitignore=False)
            modules += [f"{name}/{module}" for module in _modules(listing.entries)]
            recorded += [f"{name}/{inner}" for inner in listing.records]
    return modules, recorded


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py") and os.access(folder, os.R_OK)


def _files(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind is not Kind.FOLDER]


def _modules(entries: list[Entry]) -> list[str]:
    return [e.path for e in entries if e.kind is Kind.PYTHON and e.path.endswith(".py")]


def _apply_exclusions(root: Path, entries: list[Entry], settings: ProjectSettings) -> list[Entry]:
    if not settings.exclude or settings.root is None:
        return entries
    patterns = Patterns().with_lines(settings.root, settings.exclude)
    return [
        replace(entry, kind=Kind.LINK if entry.kind is Kind.LINK else Kind.OTHER, is_excluded=True)
        if entry.kind is not Kind.FOLDER
        and patterns.match(str(root / entry.path), is_folder=os.path.isdir(root / entry.path))
        else entry
        for entry in entries
    ]


def _read_up_to(path: Path | str, limit: int) -> bytes:
    with open(path, "rb") as file:
        return file.read(min(limit, os.fstat(file.fileno()).st_size + 1))
