"""Runs one job in a fresh process: isolates it, sets the hooks, and hands over to a runner."""

from __future__ import annotations

import importlib.util
import platform

from tensorflow.python.framework import versions

from ...recording.format import FORMAT
from ...recording.job import Job
from ...recording.records import Listing, Versions
from ..basics.callers import Callers
from ..runners.file_run import FileRun
from ..runners.script import ScriptRun
from ..trace import Trace
from ..watch import devices
from .isolation import isolate


def run_job(job: Job, embedded: bool) -> None:
    scratch = isolate(job)
    devices.prepare_environment(job)
    trace = Trace(job, Callers(job.root, job.file), scratch)
    trace.write(Versions(FORMAT, platform.python_version(), versions.VERSION))
    if job.script is not None:
        ScriptRun(job, trace, embedded, scratch).run()
    run = FileRun(job, trace, embedded, scratch)
    if job.action == "probe":
        trace.write(devices.probe())
    elif job.action == "list":
        _list_files(job, trace)
    elif importlib.util.find_spec("pytest"):
        from ..runners import pytest_runner

        pytest_runner.run_file(run)
    else:
        from ..runners import unittest_runner

        unittest_runner.run_file(run)
    run.finish()


def _list_files(job: Job, trace: Trace) -> None:
    if not importlib.util.find_spec("pytest"):
        trace.write(Listing(None))
        return
    from ..runners.pytest_listing import list_files

    files = list_files(job)
    if files is not None:
        trace.write(Listing(files))
