"""The files of a tree, and the paths that the user chose in it."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from migrator.model.ids import (
    split_id,
)
from migrator.verify.model import VerifyError

NOT_THE_PROJECTS = {".git", ".hg", ".svn", "__pycache__", "node_modules", ".tox", ".nox"}
NOT_THE_PROJECTS |= {".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
OUR_PREFIX = "migrator-run-"  # Of our temporary folders, which a tree may hold.


Chosen = dict[
    str, list[str] | None
]  # By path, the names of the tests chosen there, or None for all.


class NoTests(VerifyError):
    pass


@contextmanager
def workspace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=OUR_PREFIX, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def files_under(root: Path, leaving_out: Path | None = None) -> Iterator[Path]:
    """Every file, through links too, but not those of environments, caches or the other tree."""
    visited = {os.path.realpath(leaving_out)} if leaving_out and leaving_out != root else set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in visited or "pyvenv.cfg" in names or "conda-meta" in subfolders:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(
            (n for n in subfolders if n not in NOT_THE_PROJECTS and not n.startswith(OUR_PREFIX)),
            key=lambda name: (os.path.islink(os.path.join(folder, name)), name),
        )
        yield from (Path(folder, name) for name in sorted(names))


def chosen_paths(root: Path, paths: Sequence[str]) -> Chosen:
    """Of folders, files and test ids."""
    chosen: Chosen = {}
    for given in paths:
        path, name = split_id(given)
        target = Path(os.path.normpath(root / path))
        if not target.is_relative_to(root) or not target.exists():
            raise VerifyError(f"{path}: not found in {root}; test paths are relative to both trees")
        if name and target.is_dir():
            raise VerifyError(f"{given}: the id of a test starts with its file, not with a folder")
        key = target.relative_to(root).as_posix()
        earlier = chosen.get(key, [])
        chosen[key] = [*earlier, name] if name and earlier is not None else None
    return chosen
