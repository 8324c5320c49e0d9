"""Asks pytest which files hold tests, without letting it import them."""

from __future__ import annotations

import os
import traceback
from typing import Any

import pytest

from ...recording.job import Job
from .pytest_start import PYTEST_MAJOR, run_pytest


def list_files(job: Job) -> dict[str, bool] | None:
    """Each file, and whether it is there for its doctests alone. None if pytest cannot start."""
    listing = _ask(job)
    if not listing.unread:
        return listing.files
    # Where a `conftest.py` fails or skips, its files are still to get their verdicts.
    bare = _ask(job, "--noconftest")
    unread = tuple(os.path.join(folder, "") for folder in listing.unread)
    more = {path: only for path, only in bare.files.items() if path.startswith(unread)}
    return {**more, **listing.files} if bare.is_finished else None


def _ask(job: Job, *options: str) -> _Listing:
    listing = _Listing(job)
    plugins = [listing, _NoCircles()] if PYTEST_MAJOR >= 7 else [listing]
    if job.left_out:
        options += ("--ignore=" + os.path.join(job.root, job.left_out),)
    try:
        run_pytest(job, job.folders, plugins, "--collect-only", *options)
    except (SystemExit, pytest.skip.Exception):  # From a `conftest.py`.
        traceback.print_exc()
    if not listing.is_finished:
        listing.unread.append("")
    return listing


def is_doctests(collector: Any) -> bool:
    return type(collector).__name__ == "DoctestModule"


def is_python_file(collector: Any) -> bool:
    is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
    return is_file and _path_of(collector).endswith(".py")


def _path_of(node: Any) -> str:
    return str(node.path if PYTEST_MAJOR >= 7 else node.fspath)


class _Listing:
    def __init__(self, job: Job) -> None:
        self.files: dict[str, bool] = {}
        self.unread: list[str] = []  # Folders, where "" is the whole tree.
        self.is_finished = False
        self._root = job.root
        self._collectors: dict[str, str] = {}

    def _relative(self, node: Any) -> str:
        path = os.path.relpath(_path_of(node), self._root).replace(os.sep, "/")
        return "" if path == "." else path

    def pytest_collectstart(self, collector: Any) -> None:
        path = self._collectors[collector.nodeid] = self._relative(collector)
        if is_python_file(collector):
            self.files[path] = self.files.get(path, True) and is_doctests(collector)
            collector.collect = list

    def pytest_itemcollected(self, item: Any) -> None:
        self.files[self._relative(item)] = False

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            path = self._collectors.get(report.nodeid, "")
            if os.path.basename(path) == "__init__.py":  # A package, before pytest 8.
                self.unread.append(os.path.dirname(path))
            elif os.path.isfile(os.path.join(self._root, path)):
                self.files[path] = False
            else:
                self.unread.append(path)

    def pytest_collection_modifyitems(self) -> None:
        self.is_finished = True


class _NoCircles:
    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        if not collection_path.is_symlink():
            return None
        return collection_path.resolve() in [up.resolve() for up in collection_path.parents] or None
