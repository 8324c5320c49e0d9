"""The names that a project's pytest settings add to the usual ones for tests."""

from contextlib import suppress
from fnmatch import fnmatch
from posixpath import basename, dirname

from migrator.analysis.names.project import Project
from migrator.knowledge.pytest_naming import FILES, SETTINGS_NAMES, naming_in


class AddedNames:
    """Of all settings at and above a file, since which apply depends on how pytest is started."""

    def __init__(self, project: Project, path: str) -> None:
        self._path = path
        self._patterns = [
            naming
            for folder, naming in project.overall(_settings_by_folder)
            if not folder.strip("./") or path.startswith(f"{folder}/")
        ]

    def has_file(self) -> bool:
        return any(
            fnmatch(f"/{self._path}", f"*/{pattern}")
            if "/" in pattern
            else fnmatch(basename(self._path), pattern)
            for naming in self._patterns
            for pattern in naming.get(FILES, ())
        )

    def has(self, kind: str, name: str) -> bool:
        patterns = (pattern for naming in self._patterns for pattern in naming.get(kind, ()))
        return any(name.startswith(pattern) or fnmatch(name, pattern) for pattern in patterns)


def _settings_by_folder(project: Project) -> list[tuple[str, dict[str, list[str]]]]:
    found = []
    for path in project.all_paths:
        if basename(path) in SETTINGS_NAMES and "python_" in (text := project.text(path)):
            with suppress(ValueError):  # pytest itself stops at such a file.
                found.append((dirname(path), naming_in(path, text)))
    return found
