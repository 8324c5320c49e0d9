"""Fetches a suite's release, and the packages that its tests need."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.suites.cache import built_once, cache_folder, digest
from benchmarks.suites.catalog import BenchmarkError, Suite, load_suites, tensorflow_files
from benchmarks.suites.commands import run_tool

# `migrator verify` hands one PYTHONPATH to both sides, which need different builds of a package.
_SIDE_CHOOSER = """\
import os
import socket
import sys

side = "python_2" if sys.version_info < (3,) else "old" if sys.version_info < (3, 8) else "new"
sys.path.insert(0, os.path.join(os.path.dirname(__file__), side))


def offline(host, *arguments, **keywords):
    if host not in (None, "", "localhost", "127.0.0.1", "::1"):
        raise socket.gaierror("the benchmark runs offline")
    return look_up(host, *arguments, **keywords)


look_up, socket.getaddrinfo = socket.getaddrinfo, offline
"""
_LARGEST_FILE = 4 << 20


def source_folders(names: Sequence[str]) -> dict[str, Path]:
    """The unpacked source tree of each named suite. Treat them as read-only."""
    return {suite.name: source_folder(suite) for suite in load_suites(names)}


def source_folder(suite: Suite) -> Path:
    def fetch(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            unpack(suite, _download(suite, Path(scratch)), folder)

    if suite.commit:
        whole = (
            cache_folder()
            / "sources"
            / f"{suite.name}-{digest(suite.commit, *suite.empty_folders)}"
        )
        return built_once(whole, partial(_check_out, suite)) / suite.archive_root
    key = digest(suite.sha256, suite.packages)
    fill = partial(_read_clone, suite) if suite.clone else fetch
    return built_once(cache_folder() / "sources" / f"{suite.name}-{key}", fill)


def _check_out(suite: Suite, folder: Path) -> None:
    """The files of the commit, but for large ones, which are data or pictures."""

    def download(place: Path) -> None:
        run_tool(["git", "clone", "--bare", f"https://github.com/{suite.requirement}", place])

    clone = built_once(cache_folder() / "clones" / suite.requirement, download)
    git: list[str | Path] = ["git", "-C", clone, "--work-tree", folder]
    listed = run_tool([*git, "ls-tree", "-rz", "--format=%(objectname) %(path)", suite.commit])
    objects = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any"]
    limit = f"--filter=blob:limit={_LARGEST_FILE}"
    small = run_tool([*git, *objects, limit, f"{suite.commit}^{{tree}}"])
    entries = [entry.split(" ", 1) for entry in listed.split("\0") if entry]
    wanted = set(small.split())
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        run_tool([*git, "read-tree", suite.commit], environment=environment)
        paths = [path for blob, path in entries if blob in wanted]
        run_tool([*git, "checkout-index", "--", *paths], environment=environment)
    for name in suite.empty_folders:
        (folder / name).mkdir()


def with_test_files(suite: Suite) -> Suite:
    """A project of a batch with every file that is named like a test, or a seeded sample."""
    if not suite.test_patterns:
        return suite
    source = source_folder(suite)
    found = {path for pattern in suite.test_patterns for path in source.rglob(pattern)}
    names = {path.relative_to(source).as_posix() for path in found} - set(suite.downloads)
    return replace(suite, test_files=sorted(sorted(names, key=digest)[: suite.sampled_files]))


def python_2() -> Path:
    """Python 2.7 with TensorFlow 1.15.0, its last release for it."""

    def build(folder: Path) -> None:
        channel = ["--override-channels", "--channel", "conda-forge"]
        python = folder / "environment" / "bin" / "python"
        run_tool(["micromamba", "create", "-yp", python.parents[1], *channel, "python=2.7", "pip"])
        packages = ["tensorflow==1.15.0", "protobuf<3.18", "grpcio<1.40", "pytest"]
        run_tool([python, "-m", "pip", "install", "--prefer-binary", *packages])

    return built_once(cache_folder() / "python-2", build) / "environment" / "bin" / "python"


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
    needs = suite.old_needs, suite.new_needs, suite.python_2_needs
    key = digest(needs, sys.version_info[:2], _SIDE_CHOOSER)
    # By that name the checker knows them for installed packages, and not for the project's code.
    folder = cache_folder() / "site-packages" / key
    return built_once(folder, partial(_install_needs, suite, baseline_python))


def _install_needs(suite: Suite, baseline_python: Path, folder: Path) -> None:
    (folder / "sitecustomize.py").write_text(_SIDE_CHOOSER, encoding="utf-8")
    sides = [("old", baseline_python, suite.old_needs), ("new", sys.executable, suite.new_needs)]
    for side, python, needs in sides:
        if needs:
            options = ["--no-deps", "--python", str(python), "--target", str(folder / side)]
            install = [sys.executable, "-m", "uv", "pip", "install", "--compile-bytecode"]
            run_tool([*install, *options, *needs])
    if suite.python_2_needs:
        options = ["--no-deps", "--prefer-binary", "--target", str(folder / "python_2")]
        run_tool([python_2(), "-m", "pip", "install", *options, *suite.python_2_needs])
