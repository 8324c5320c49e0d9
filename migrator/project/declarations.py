"""Finds the files in which a project says what it depends on, or that it has been migrated."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from migrator.project.ignore import repository_of
from migrator.project.record import RECORD_NAME

_NAMES = {"setup.py", "setup.cfg", "pyproject.toml", "environment.yml", "environment.yaml"}


def is_declaration(name: str) -> bool:
    return name in _NAMES or name == RECORD_NAME or fnmatchcase(name, "requirements*.txt")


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
