"""Gives a job's process surroundings of its own."""

from __future__ import annotations

import os
import sys
import tempfile
from typing import TextIO

from absl import flags

from ...recording.job import Job


def isolate(job: Job) -> str:
    """Sets the streams, arguments and import path, and returns the temporary folder."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # The old streams took their descriptors for files, and those are now a pipe.
    sys.stdout, sys.stderr = _text_stream(1), _text_stream(2)
    scratch = os.path.join(job.folder, "tmp")
    os.mkdir(scratch)
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    os.environ["TEST_TMPDIR"] = scratch + os.sep  # TensorFlow uses it as a prefix.
    os.chdir(job.root)
    os.environ["PWD"] = job.root
    sys.argv = [os.path.join(job.root, job.file)]
    _set_import_path(job)
    if "test_tmpdir" in flags.FLAGS:
        flags.FLAGS.set_default("test_tmpdir", scratch)
    flags.FLAGS.mark_as_parsed()
    return scratch


def _text_stream(descriptor: int) -> TextIO:
    return open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)


def _set_import_path(job: Job) -> None:
    if job.origin:
        sys.path[:] = _with_copies_first(sys.path, job)
        if os.environ.get("PYTHONPATH"):  # For the processes that a test starts.
            folders = os.environ["PYTHONPATH"].split(os.pathsep)
            os.environ["PYTHONPATH"] = os.pathsep.join(_with_copies_first(folders, job))
    for folder in (os.path.join(job.root, "src"), job.root):
        if os.path.exists(os.path.join(folder, "__init__.py")):
            # Last, since a package may well have a `types.py` or a `keras.py`.
            sys.path.append(folder)
        elif os.path.isdir(folder):
            sys.path.insert(0, folder)


def _with_copies_first(folders: list[str], job: Job) -> list[str]:
    """A folder through which the real tree could be imported is preceded by its copy."""
    found = []
    for folder in folders:
        real = os.path.realpath(folder)
        leads_to_tree = _holds(job.origin, real) or _holds(real, job.origin)
        if leads_to_tree and not _is_pythons_own(real, job):
            found.append(
                os.path.normpath(os.path.join(job.root, os.path.relpath(real, job.origin)))
            )
        found.append(folder)
    return found


def _is_pythons_own(folder: str, job: Job) -> bool:
    """An environment may be kept inside the tree."""
    homes = map(os.path.realpath, (sys.prefix, sys.base_prefix))
    return any(_holds(home, folder) and not _holds(home, job.origin) for home in homes)


def _holds(folder: str, path: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))
