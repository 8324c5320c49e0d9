"""Finds the files in which a project says what it depends on, or that it has been migrated."""

import os
from pathlib import Path

from migrator.project.ignore import repository_of
from migrator.project.record import RECORD_NAME
from migrator.tables.dependency_files import is_dependency_file


def is_declaration(name: str) -> bool:
    return name == RECORD_NAME or is_dependency_file(name)


def declarations_around(folder: Path, context: Path) -> list[str]:
    """Those in a folder and above it, relative to `context`.

    The search ends at the repository or, without one, at the first folder that is no package.
    """
    repository = repository_of(folder)
    found = []
    for each in (folder, *folder.parents):
        for name in os.listdir(each) if os.access(each, os.R_OK) else []:
            if is_declaration(name) and os.path.isfile(each / name):
                found.append(Path(os.path.relpath(each / name, context)).as_posix())
        if each == repository or not (repository or os.path.isfile(each / "__init__.py")):
            break
    return found
