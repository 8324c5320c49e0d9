"""Fetches a suite's release, and the packages that its tests need."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.suites.cache import built_once, cache_folder, digest
from benchmarks.suites.catalog import BenchmarkError, Suite, load_suites, tensorflow_files
from benchmarks.suites.commands import run_tool

# `migrator verify` hands one PYTHONPATH to both sides, which need different builds of a package.
_SIDE_CHOOSER = """\
import os
import sys

side = "old" if sys.version_info < (3, 8) else "new"
sys.path.insert(0, os.path.join(os.path.dirname(__file__), side))
"""


def source_folders(names: Sequence[str]) -> dict[str, Path]:
    """The unpacked source tree of each named suite. Treat them as read-only."""
    return {suite.name: source_folder(suite) for suite in load_suites(names)}


def source_folder(suite: Suite) -> Path:
    def fetch(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            unpack(suite, _download(suite, Path(scratch)), folder)

    key = digest(suite.sha256, suite.packages)
    fill = partial(_read_clone, suite) if suite.clone else fetch
    return built_once(cache_folder() / "sources" / f"{suite.name}-{key}", fill)


def _read_clone(suite: Suite, folder: Path) -> None:
    for flat, path in tensorflow_files().items():
        text = run_tool(["git", "-C", str(suite.clone), "show", f"{suite.sha256}:{path}"])
        (folder / flat).parent.mkdir(exist_ok=True)
        (folder / flat).write_text(text, encoding="utf-8")


def _download(suite: Suite, folder: Path) -> Path:
    # Given the hash, pip checks a source archive before it runs that archive's setup.py.
    pinned = folder / "pinned.txt"
    pinned.write_text(f"{suite.requirement} --hash=sha256:{suite.sha256}\n", encoding="utf-8")
    options = ["--no-deps", "--ignore-requires-python", "--dest", str(folder), "-r", str(pinned)]
    run_tool([sys.executable, "-m", "pip", "download", *options])
    return folder / suite.archive


def unpack(suite: Suite, archive: Path, folder: Path) -> None:
    """Checks `archive` against the pinned hash and puts the suite's packages into `folder`."""
    found = hashlib.sha256(archive.read_bytes()).hexdigest()
    if found != suite.sha256:
        raise BenchmarkError(f"{archive.name} has the hash {found}, not {suite.sha256}")
    with tempfile.TemporaryDirectory() as scratch:
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, scratch, "zip")
        else:
            shutil.unpack_archive(archive, scratch, filter="data")
        for package in suite.packages:
            shutil.copytree(Path(scratch, suite.archive_root, package), folder / package)


def needs_folder(suite: Suite, baseline_python: Path) -> Path:
    """A folder that, on PYTHONPATH, gives either interpreter the suite's extra packages."""
    key = digest(suite.old_needs, suite.new_needs, sys.version_info[:2])
    return built_once(
        cache_folder() / "needs" / key, partial(_install_needs, suite, baseline_python)
    )


def _install_needs(suite: Suite, baseline_python: Path, folder: Path) -> None:
    (folder / "sitecustomize.py").write_text(_SIDE_CHOOSER, encoding="utf-8")
    sides = [("old", baseline_python, suite.old_needs), ("new", sys.executable, suite.new_needs)]
    for side, python, needs in sides:
        if needs:
            options = ["--no-deps", "--python", str(python), "--target", str(folder / side)]
            run_tool([sys.executable, "-m", "uv", "pip", "install", *options, *needs])
