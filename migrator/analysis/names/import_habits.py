"""How a project imports its own modules: under which names, and from which folders."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from msgspec import Struct, field

from migrator.analysis.names.project import LISTED, Project

_IMPORT = re.compile(r"\n[ \t]*+(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^#\r\n]*)")


class ImportHabits(Struct):
    """Folders are relative to the tree, whose own is the empty one."""

    names: dict[str, str] = field(default_factory=dict)  # Folders, as absolute imports name them.
    on_path: set[str] = field(default_factory=set)  # Their modules are imported by bare name.
    relative: set[str] = field(default_factory=set)  # Relative imports start at these.


def folders_above(path: str) -> list[str]:
    """Nearest first, and the tree itself last."""
    folders = [dirname(path)]
    while folders[-1]:
        folders.append(dirname(folders[-1]))
    return folders


def habits_of_file(project: Project, path: str, tree: str) -> ImportHabits:
    """`tree` is the name of the tree's folder, which counts where that is a package."""
    habits = ImportHabits()
    above = folders_above(path)
    for dotted in _imports(project.text(path)):
        parts = dotted.split(".")
        if level := len(dotted) - len(dotted.lstrip(".")):
            habits.relative.update(above[level - 1 : level])
        elif found := _spelled_out(project, path, parts):
            root, count = found
            if count == 0:
                habits.on_path.add(root)
            for depth in range(1, count + 1):
                folder = "/".join(filter(None, [root, *parts[:depth]]))
                habits.names.setdefault(folder, ".".join(parts[:depth]))
        elif tree in parts[:-1] and "__init__.py" in project.paths:
            depth = parts.index(tree) + 1
            inside = project.locate("__init__.py", "." + ".".join(parts[depth:]))
            # A name in `__init__.py` may be that of another package which is called the same.
            if inside and inside[0] != "__init__.py" and parts[0] != "tensorflow":
                habits.names.setdefault("", ".".join(parts[:depth]))
    return habits


def habits_of_project(project: Project, tree: str) -> ImportHabits:
    return project.overall(_add_up, tree)


def _add_up(project: Project, tree: str) -> ImportHabits:
    total = ImportHabits()
    for path in sorted(project.paths):
        habits = habits_of_file(project, path, tree)
        for folder, name in habits.names.items():
            total.names.setdefault(folder, name)
        total.on_path |= habits.on_path
        total.relative |= habits.relative
    return total


def is_taken_from(project: Project, path: str, name: str) -> bool:
    """Whether another file may look `name` up in the one at `path`."""
    stem = basename(path).removesuffix(".py")
    return project.is_named_elsewhere(path, stem) and project.overall(_is_taken, path, stem, name)


def _is_taken(project: Project, path: str, stem: str, name: str) -> bool:
    listing = rf"\b{re.escape(stem)}\s+import\s*(?:\([^)]*|(?:.*\\\r?\n)*.*)(?:\*|\b{name}\b)"
    pattern = re.compile(rf"^(?![ \t]*(?:from|import) ).*\.{name}\b|{listing}", re.MULTILINE)
    texts = map(project.text, importers(project, path))
    # Only a file that lists names from this one, or has the attribute, is worth the search.
    sign = re.compile(rf"{re.escape(stem)}\s+import")
    return any(pattern.search(text) for text in texts if f".{name}" in text or sign.search(text))


def importers(project: Project, path: str) -> list[str]:
    """The files of the project that import the one at `path`."""
    return project.overall(_importers, path)


def _importers(project: Project, path: str) -> list[str]:
    def invert() -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for importer in sorted(project.paths):
            for imported in project.scan_imports(importer):
                found.setdefault(imported, []).append(importer)
        return found

    return project.remember(("importers",), invert).get(path, [])


def _imports(text: str) -> Iterator[str]:
    for package, listed in _IMPORT.findall("\n" + text):
        prefix = package + "." * (package[-1:] not in ".")
        yield from (prefix + name for name in LISTED.findall(listed))


def _spelled_out(project: Project, importer: str, parts: list[str]) -> tuple[str, int] | None:
    """The folder at which an import's whole path starts, and how many of `parts` are folders."""
    found = project.locate(importer, ".".join(parts))
    if found is None:
        return None
    path, used = found[0], parts[: len(parts) - len(found[1])]
    is_package = basename(path) == "__init__.py"
    steps = (dirname(path) if is_package else path.removesuffix(".py")).split("/")
    if steps[-len(used) :] != used:
        return None
    return "/".join(steps[: -len(used)]), len(used) - (not is_package)
