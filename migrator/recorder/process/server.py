"""The warm parent: imports TensorFlow once, runs nothing itself, and forks for each job.

Jobs arrive as JSON lines on standard input, and each one's exit status leaves on standard
output. When the input ends, however the checker went, every process below this one is ended.
"""

from __future__ import annotations

import _thread
import contextlib
import ctypes
import gc
import glob
import importlib
import json
import os
import select
import signal
import sys
import time
import traceback
from typing import Any, NoReturn

from ...recording.format import EVENTS, decode
from ...recording.job import IMPORT_SECONDS, Job
from ...recording.output import Tail

# A job ends itself at its timeout. This much later it is taken to be unable to.
GRACE_SECONDS = 10.0
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


def main(arguments: list[str]) -> None:
    replies = os.dup(1)
    os.dup2(2, 1)
    sys.argv = sys.argv[:1]
    embedded = arguments[0] == "embedded"
    _warm_up(embedded)
    if len(arguments) > 1:
        with open(arguments[1], "rb") as file:
            job = decode(file.read())
        _thread.start_new_thread(_end_with_input, (os.dup(0),))
        _print_to(replies)
        _run_and_exit(job, embedded)
    _Server(replies, embedded).serve()


def _end_with_input(descriptor: int) -> None:
    """For a job that started cold, and so has no parent of ours to end it."""
    os.read(descriptor, 1)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _print_to(pipe: int) -> None:
    os.dup2(pipe, 1)
    os.dup2(pipe, 2)
    os.close(pipe)


def _warm_up(embedded: bool) -> None:
    gc.disable()
    importlib.import_module("tensorflow")
    if embedded:
        from ..emulation.tensorflow_1 import behave_as_tensorflow_1

        behave_as_tensorflow_1()
    importlib.import_module(".dispatch", __package__)
    with contextlib.suppress(ImportError):
        importlib.import_module("..runners.pytest_runner", __package__).warm_up()
    gc.freeze()  # Or each child's collector would copy every page of the parent.
    gc.enable()


def _run_and_exit(job: Job, embedded: bool) -> NoReturn:
    status = 1
    try:
        from .dispatch import run_job

        run_job(job, embedded)
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        with contextlib.suppress(Exception):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)  # Threads that a test left blocked must not keep the process.


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _kill(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


class _Server:
    def __init__(self, replies: int, embedded: bool) -> None:
        self._replies = replies
        self._embedded = embedded
        self._running: dict[int, Job] = {}
        self._output: dict[int, Tail] = {}
        self._writing: dict[int, int] = {}
        self._stalled: set[int] = set()
        self._wake_read, self._wake_write = os.pipe()

    def serve(self) -> NoReturn:
        _prctl(PR_SET_CHILD_SUBREAPER, 1)  # Daemons that tests start become our children.
        os.set_blocking(self._wake_write, False)
        signal.set_wakeup_fd(self._wake_write)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            self._take_jobs()
        except Exception:
            traceback.print_exc()
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            self._end_descendants()
            os._exit(0)

    def _take_jobs(self) -> None:
        unread = b""
        while True:
            pipes = {tail.pipe: tail for tail in self._output.values()}
            ready = select.select([0, self._wake_read, *pipes], [], [], 1.0)[0]
            for pipe in pipes.keys() & ready:
                pipes[pipe].read()
            if self._wake_read in ready:
                os.read(self._wake_read, 4096)
            if 0 in ready:
                chunk = os.read(0, 1 << 16)
                if not chunk:
                    return
                *lines, unread = (unread + chunk).split(b"\n")
                for line in lines:
                    self._fork(decode(line))
            self._reap()
            self._end_stalled()

    def _fork(self, job: Job) -> None:
        reading, writing = os.pipe()
        pid = os.fork()
        if pid:
            # Our own writing end stays open, so that a pipe is never ready for having ended.
            self._running[pid], self._output[pid] = job, Tail(reading)
            self._writing[pid] = writing
            return
        _print_to(writing)
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.setpgid(0, 0)
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        pipes = [reading, *self._writing.values(), *(tail.pipe for tail in self._output.values())]
        for descriptor in (self._replies, self._wake_read, self._wake_write, *pipes):
            os.close(descriptor)
        _run_and_exit(job, self._embedded)

    def _reap(self) -> None:
        while self._running:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if not pid:
                return
            job = self._running.pop(pid, None)
            if job is None:
                continue
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
            self._save_output(pid, job)
            code = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
            self._reply({"folder": job.folder, "status": code, "stalled": pid in self._stalled})
            self._stalled.discard(pid)

    def _save_output(self, pid: int, job: Job) -> None:
        tail = self._output.pop(pid)
        if select.select([tail.pipe], [], [], 0)[0]:
            tail.read()
        with contextlib.suppress(OSError):
            tail.save(job.folder)
        os.close(tail.pipe)
        os.close(self._writing.pop(pid))

    def _reply(self, message: dict[str, Any]) -> None:
        os.write(self._replies, json.dumps(message).encode() + b"\n")

    def _end_stalled(self) -> None:
        for pid, job in self._running.items():
            with contextlib.suppress(OSError):
                quiet_for = time.time() - os.stat(os.path.join(job.folder, EVENTS)).st_mtime
                if quiet_for > max(job.timeout, IMPORT_SECONDS) + GRACE_SECONDS:
                    self._stalled.add(pid)
                    _kill(pid)

    def _end_descendants(self) -> None:
        children = set(self._running) | _adopted_children()
        while children:
            for pid in children:
                _kill(pid)
                with contextlib.suppress(ChildProcessError):
                    os.waitpid(pid, 0)
            children = _adopted_children()


def _adopted_children() -> set[int]:
    children = set()
    for path in glob.glob("/proc/[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError), open(path, "rb") as file:
            if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                children.add(int(path.split("/")[2]))
    return children
