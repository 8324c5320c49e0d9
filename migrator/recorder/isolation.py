"""Gives a job's process surroundings of its own."""

from __future__ import annotations

import os
import sys
import tempfile

from absl import flags

from .protocol import OUTPUT, Job


def isolate(job: Job) -> str:
    """Gives the process its own output, temporary folder, arguments and import path."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(os.path.join(job.folder, OUTPUT), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    scratch = os.path.join(job.folder, "tmp")
    os.mkdir(scratch)
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    os.environ["TEST_TMPDIR"] = scratch + os.sep  # TensorFlow uses it as a prefix.
    os.chdir(job.root)
    sys.argv = [os.path.join(job.root, job.file)]
    for folder in (os.path.join(job.root, "src"), job.root):
        if os.path.isdir(folder) and not os.path.exists(os.path.join(folder, "__init__.py")):
            sys.path.insert(0, folder)
    if "test_tmpdir" in flags.FLAGS:
        flags.FLAGS.set_default("test_tmpdir", scratch)
    flags.FLAGS.mark_as_parsed()
    return scratch
