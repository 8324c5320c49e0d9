"""Sets the hooks for one script, runs it as Python would, and records how it ends."""

from __future__ import annotations

import atexit
import faulthandler
import os
import runpy
import sys
import threading
import time
import traceback
from typing import NoReturn

from absl import flags

from ...recording.job import STACKS, Job
from ...recording.output import shortened
from ...recording.script_plan import NAME, Plan
from ..assertions.assert_ops import Guards
from ..basics.hooks import Function, around
from ..trace import Trace
from ..watch.devices import is_lost
from ..watch.files_read import Inputs
from ..watch.placement import Placement
from ..watch.randomness import Draws
from ..watch.scripts.checkpoints import Saved
from ..watch.scripts.restoring import restore_and_compute
from ..watch.scripts.steps import Steps
from ..watch.scripts.system_seeds import Seeds
from ..watch.sessions import watch_runs
from ..watch.variables import Variables
from .notebook import Notebook

_STARTERS = (__name__.partition(".")[0], "runpy")


class ScriptRun:
    def __init__(self, job: Job, trace: Trace, embedded: bool, scratch: str) -> None:
        self._job, self._trace, self._plan = job, trace, Plan(**(job.script or {}))
        self._stacks = os.open(os.path.join(job.folder, STACKS), os.O_WRONLY | os.O_CREAT)
        faulthandler.enable(self._stacks)
        self._inputs = Inputs(trace, scratch)
        self._draws = Draws(job, embedded)
        self._seeds = Seeds(trace.callers)
        self._placement = Placement(job, trace.callers)
        self._variables = Variables(trace)
        watch_runs(trace, Guards(trace), self._variables)
        self._notebook = Notebook(job, self._plan)
        self._steps = Steps(trace, self._plan, self._placement, self._notebook, self._stop)
        self._saved = Saved(trace, job.root, scratch)
        self._ending = threading.Lock()
        self._exit, self._pid, self._started = os._exit, os.getpid(), time.monotonic()
        around(os, "_exit")(self._exit_at_once)

    def run(self) -> NoReturn:
        self._trace.start_test(NAME)
        self._arm_watchdog()
        self._draws.start_test(NAME)
        self._placement.start_test()
        flags.FLAGS.unparse_flags()
        os.environ.setdefault("MPLBACKEND", "Agg")  # A window would wait for a person.
        sys.dont_write_bytecode = True
        atexit._clear()
        failure = ("", "")
        try:
            self._execute()
        except SystemExit as leaving:
            failure = _exit_failure(leaving.code)
        except BaseException as error:
            failure = f"{type(error).__name__}: {error}", _traceback(error)
        else:
            self._notebook.cell = None
        if os.getpid() != self._pid:  # A child that the script forked.
            self._exit(bool(failure[0]))
        if not failure[0]:
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
        self._end(*failure)

    def _arm_watchdog(self) -> None:
        faulthandler.dump_traceback_later(self._job.timeout, exit=True, file=self._stacks)

    def _execute(self) -> None:
        plan, path = self._plan, os.path.join(self._job.root, self._job.file)
        sys.argv = [path, *plan.arguments]
        sys.path.insert(0, self._job.root if plan.module else os.path.dirname(path))
        if os.path.exists(os.path.join(self._job.root, "__init__.py")):
            sys.path.insert(1, os.path.dirname(self._job.root))
        if plan.module:
            runpy.run_module(plan.module, run_name="__main__", alter_sys=True)
        elif plan.cells is not None:
            self._notebook.run(path)
        else:
            runpy.run_path(path, run_name="__main__")

    def _exit_at_once(self, original: Function, status: int) -> None:
        if os.getpid() == self._pid:
            self._end(*_exit_failure(status))
        original(status)

    def _stop(self) -> NoReturn:
        """Without an exception, which the script could catch."""
        self._end("", "", stopped=True)

    def _end(self, message: str, detail: str, stopped: bool = False) -> NoReturn:
        self._ending.acquire()  # Any other thread waits here for the process to go.
        self._steps.active = False
        try:
            self._record_end(message, detail, stopped)
        except BaseException:
            traceback.print_exc()
            self._exit(1)
        self._exit(0)

    def _record_end(self, message: str, detail: str, stopped: bool) -> None:
        trace = self._trace
        self._arm_watchdog()
        ran_on = self._placement.end_test()
        if not message:
            self._saved.record()
            self._variables.end_test()
            restore_and_compute(trace, self._saved, self._plan.restore, self._job.folder)
        trace.event_at(
            "summary",
            {"unordered": False},
            runs=self._steps.count,
            stopped=stopped,
            uses_keras=self._steps.keras.is_used,
            cell=self._notebook.cell,
            not_run=self._notebook.not_run,
            not_understood=self._notebook.not_understood,
            restored=self._saved.restored,
            saved_outside=self._saved.outside,
            resumed_from=self._saved.resumed_from,
            **self._seeds.summary(),
        )
        trace.end_test(
            seconds=time.monotonic() - self._started,
            outcome="failed" if message else "passed",
            message=shortened(message),
            detail=shortened(detail),
            ran_on=ran_on,
            ops_on_cpu=sorted(self._placement.ops_on_cpu),
            draws=self._draws.given,
            reseeded=self._draws.reseeded,
        )
        trace.write("done", inputs=self._inputs.summary(), lost_device=is_lost(self._job))


def _exit_failure(code: object) -> tuple[str, str]:
    if code is None or code == 0:
        return "", ""
    return f"it exits with status {code if isinstance(code, int) else f'1: {code}'}", ""


def _traceback(error: BaseException) -> str:
    """From the script's own first frame on."""
    entry = error.__traceback__
    while entry and entry.tb_frame.f_globals.get("__name__", "").startswith(_STARTERS):
        entry = entry.tb_next
    return "".join(traceback.format_exception(type(error), error, entry))
