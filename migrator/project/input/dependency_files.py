"""Finds the files in which a project says what it depends on, and what its tests are called."""

import os
from collections.abc import Iterator
from pathlib import Path

from migrator.knowledge.dependency_files import is_dependency_file
from migrator.knowledge.pytest_naming import SETTINGS_NAMES
from migrator.project.input.ignore import repository_of


def is_declaration(path: str) -> bool:
    return is_dependency_file(path) or path.rpartition("/")[2] in SETTINGS_NAMES


def declarations_around(folder: Path, context: Path) -> list[str]:
    """Those in a folder and above it, relative to `context`."""
    return [
        Path(os.path.relpath(each / name, context)).as_posix()
        for each in project_folders(folder)
        for name in (os.listdir(each) if os.access(each, os.R_OK) else [])
        if is_declaration(name) and os.path.isfile(each / name)
    ]


def project_folders(folder: Path) -> Iterator[Path]:
    """It and those above, up to the repository or, without one, the first that is no package."""
    repository = repository_of(folder)
    for each in (folder, *folder.parents):
        yield each
        if each == repository or not (repository or os.path.isfile(each / "__init__.py")):
            break
