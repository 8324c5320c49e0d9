"""Finds the test files of a tree."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from migrator.verify.model import VerifyError

_DEFAULT_PATTERNS = ("test_*.py", "*_test.py")
_PYTEST_SETTINGS = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
NOT_THE_PROJECTS = {".git", ".hg", ".svn", "__pycache__", "node_modules", ".tox", ".nox"}
NOT_THE_PROJECTS |= {".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
OUR_PREFIX = "migrator-run-"  # Of our temporary folders, which a tree may hold.


class NoTests(VerifyError):
    pass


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


def test_file_patterns(root: Path) -> Sequence[str]:
    for name in _PYTEST_SETTINGS:
        if (root / name).is_file():
            text = (root / name).read_text(encoding="utf-8", errors="replace")
            if setting := re.search(r"^python_files\s*[=:](.*(\n[ \t]+.*)*)", text, re.MULTILINE):
                return re.findall(r"[^\s,\"'\[\]]+\.py", setting[1])
    return _DEFAULT_PATTERNS


def select_tests(root: Path, beside: Path, paths: Sequence[str]) -> dict[str, list[str] | None]:
    """Each file to run, with the names of the tests chosen in it, or None for all of them."""
    chosen: dict[str, list[str] | None] = {}
    for given in paths or ["."]:
        path, _, name = given.partition("::")
        target = Path(os.path.normpath(root / path))
        if not target.is_relative_to(root) or not target.exists():
            raise VerifyError(f"{path}: not found in {root}; test paths are relative to both trees")
        for file in _test_files(target, root, beside) if target.is_dir() else [target]:
            key = file.relative_to(root).as_posix()
            earlier = chosen.get(key, [])
            chosen[key] = [*earlier, name] if name and earlier is not None else None
    if not chosen:
        raise NoTests(f"{root}: no test files ({', '.join(test_file_patterns(root))})")
    return chosen


def _test_files(folder: Path, root: Path, beside: Path) -> Iterator[Path]:
    patterns = test_file_patterns(root)
    for path in files_under(folder, leaving_out=beside):
        folders = path.relative_to(folder).parts[:-1]
        is_built = any(part.startswith(".") or part in ("build", "dist") for part in folders)
        if not is_built and any(fnmatch(path.name, pattern) for pattern in patterns):
            yield path
