"""The folders of a tree that are not the project's own."""

import os

from migrator.model.support import RECORD_NAME, UNFINISHED

# What tools keep for themselves. It is left out without a word.
_NEVER_LISTED = frozenset(
    {".git", ".hg", ".svn", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
    | {".ipynb_checkpoints", ".hypothesis", ".tox", ".nox", RECORD_NAME, RECORD_NAME + UNFINISHED}
)


def is_left_out(folder: str) -> bool:
    """Whether it is a tool's own, or a virtual environment."""
    return os.path.basename(folder) in _NEVER_LISTED or _is_environment(folder)


def _is_environment(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in ("pyvenv.cfg", "conda-meta"))
