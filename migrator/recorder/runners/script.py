"""Sets the hooks for one script, runs it as Python would, and records how it ends."""

from __future__ import annotations

import atexit
import os
import runpy
import sys
import threading
import traceback
from dataclasses import replace
from typing import Any, NoReturn

from absl import flags

from ...recording.job import Job
from ...recording.records import SCRIPT, ScriptEnd
from ...recording.survey import Survey
from ..basics.hooks import Function, around
from ..basics.rewriting import Rewriting
from ..converting import convert_all
from ..trace import Trace
from ..watch import coverage
from ..watch.lockstep.updates import Updates
from ..watch.scripts.checkpoints import Saved
from ..watch.scripts.restoring import restore_and_compute
from ..watch.scripts.steps import Steps
from ..watch.scripts.surroundings import settle
from ..watch.sessions import watch_sessions
from .notebook import Notebook
from .watching import Watching

_STARTERS = (__name__.partition(".")[0], "runpy")


class ScriptRun(Watching):
    def __init__(self, job: Job, trace: Trace, embedded: bool, scratch: str) -> None:
        super().__init__(job, trace, embedded, scratch)
        assert job.script is not None
        self._plan = job.script
        if self._plan.conversions:
            convert_all(job.root, self._plan.conversions)
        lockstep = self._plan.lockstep
        self._updates = Updates(trace, lockstep, self._stop) if lockstep else None
        self._steps = Steps(trace, job, self._placement, self._stop, self._updates)
        of_state = (self._updates or self._variables).watch
        self._surveyor = self._plan.survey and _surveyor(trace, job.root, self._plan.survey)
        mark = self._surveyor.mark if self._surveyor else None
        if self._plan.notes_statements:
            coverage.install(replace(job, notes_statements=True))
            coverage.watch_copies()
            mark = coverage.marked_throughout
        self._rewriting = mark and Rewriting(trace.callers, job.root, mark)
        if self._surveyor:
            self._steps.active = False
            watch_sessions(self._surveyor.watch)
        else:
            watch_sessions(self._steps.watch, of_state, self._assert_ops.watch)
        self._notebook = Notebook(job, self._plan, self._steps)
        self._saved = Saved(trace, job.root, scratch)
        self._leaving = threading.Lock()
        self._exit, self._pid = os._exit, os.getpid()
        around(os, "_exit")(self._exit_at_once)

    def run(self) -> NoReturn:
        self.start_test(SCRIPT)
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
            self._steps.cell = None
        if os.getpid() != self._pid:  # A child that the script forked.
            self._exit(bool(failure[0]))
        if not failure[0]:
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
        self._end(*failure)

    def _execute(self) -> None:
        plan, path = self._plan, os.path.join(self.job.root, self.job.file)
        sys.argv = [path, *plan.arguments]
        os.chdir(os.path.join(self.job.root, plan.cwd))
        os.environ["PWD"] = os.getcwd()
        if self._updates:
            self._updates.start()
        sys.path.insert(0, os.getcwd() if plan.module else os.path.dirname(path))
        if os.path.exists(os.path.join(self.job.root, "__init__.py")):
            sys.path.insert(1, os.path.dirname(self.job.root))
        given = settle(self._trace.callers)
        if plan.module:
            runpy.run_module(plan.module, given, run_name="__main__", alter_sys=True)
        elif plan.cells is not None:
            self._notebook.run(path)
        elif self._rewriting:
            self._rewriting.run_script(path, given)
        else:
            runpy.run_path(path, given, run_name="__main__")

    def _exit_at_once(self, original: Function, status: int) -> None:
        if os.getpid() == self._pid:
            self._end(*_exit_failure(status))
        original(status)

    def _stop(self) -> NoReturn:
        """Without an exception, which the script could catch."""
        self._end("", "", stopped=True)

    def _end(self, message: str, detail: str, stopped: bool = False) -> NoReturn:
        self._leaving.acquire()  # Any other thread waits here for the process to go.
        self._steps.active = False
        try:
            self._record_end(message, detail, stopped)
        except BaseException:
            traceback.print_exc()
            self._exit(1)
        self._exit(0)

    def _record_end(self, message: str, detail: str, stopped: bool) -> None:
        saved = self._saved
        self._arm_watchdog(self.job.timeout)
        ending = self._ending("failed" if message else "passed", message, detail)
        ending.statements = coverage.take()
        if self._surveyor:
            saved.record()
            self._surveyor.end()
        elif self._updates and not message:
            self._updates.end(stopped)
        elif not message:
            saved.record()
            self._variables.end_test()
            restore_and_compute(self._trace, saved, self._plan.restore, self.job.folder)
        ending.script = ScriptEnd(
            runs=self._steps.count,
            stopped=stopped,
            uses_keras=self._steps.keras.is_used,
            not_run=self._notebook.not_run,
            not_understood=self._notebook.not_understood,
            restored=saved.restored,
            saved_outside=saved.outside,
            resumed_from=saved.resumed_from,
            seeds=self._generators.given,
            string_hash=hash("migrator"),
        )
        self._trace.end_test(ending)
        self.finish()


def _surveyor(trace: Trace, root: str, asked: Survey) -> Any:
    from ..watch.survey.surveyor import Surveyor  # Only TensorFlow 2 has what it needs.

    return Surveyor(trace, root, asked)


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
