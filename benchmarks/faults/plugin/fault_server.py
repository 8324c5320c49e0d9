"""A pytest plugin that collects one file, then forks to run each test that it is asked for.

It also runs under the baseline's Python 3.7, so it imports nothing from this project.
"""

from __future__ import annotations

import builtins
import contextlib
import gc
import importlib
import json
import os
import random
import signal
import sys
import tempfile
import time
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    reading, writing = map(int, os.environ["FAULT_PIPES"].split())
    server = _Server(session)
    with open(reading, encoding="ascii") as requests, open(writing, "w", 1, "ascii") as replies:
        replies.write(json.dumps([item.nodeid for item in session.items]) + "\n")
        for line in requests:
            replies.write(json.dumps(server.answer(json.loads(line))) + "\n")
    return True


class _Server:
    def __init__(self, session: pytest.Session) -> None:
        # Only now, since a test file may choose its Keras before TensorFlow is imported.
        vars(builtins)["tensor_faults_"] = importlib.import_module("tensor_faults")
        importlib.import_module("absl.flags").FLAGS.mark_as_parsed()
        self._items = {item.nodeid: item for item in session.items}
        self._functions: dict[tuple[str, int, str], list[FunctionType]] = {}
        self._reports: list[pytest.TestReport] = []
        session.config.pluginmanager.register(self)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["fault"] and not self._functions:
            self._find_functions()
        with tempfile.TemporaryDirectory() as scratch:
            path = os.path.join(scratch, "reply.json")
            child = os.fork()
            if not child:
                try:
                    self._run(request, scratch, path)
                finally:
                    os._exit(0)
            os.waitpid(child, 0)
            if not os.path.exists(path):
                return {"outcome": "failed", "error": "it crashed or hung"}
            with open(path, encoding="ascii") as file:
                reply: dict[str, Any] = json.load(file)
        # What a test imports as it runs would otherwise be imported again for each fault.
        for name in reply.pop("imported"):
            with contextlib.suppress(Exception):
                importlib.import_module(name)
        return reply

    def _find_functions(self) -> None:
        for each in gc.get_objects():
            if type(each) is FunctionType:
                code = each.__code__
                key = code.co_filename, code.co_firstlineno, code.co_name
                self._functions.setdefault(key, []).append(each)
        gc.freeze()  # Or each child's collector would copy every page of the parent.

    def _run(self, request: dict[str, Any], scratch: str, path: str) -> None:
        signal.alarm(request["timeout"])
        tempfile.tempdir = os.environ["TEST_TMPDIR"] = scratch
        random.seed(0)
        np.random.seed(0)
        fault, known, started = request["fault"], set(sys.modules), time.monotonic()
        reply: dict[str, Any] = {"outcome": "not planted", "imported": []}
        if not fault or self._plant(fault, scratch):
            trace = request["traced"] and importlib.import_module("reach_trace").ReachTrace()
            item = self._items[request["test"]]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            reply.update(self._outcome(), reach=trace and trace.result())
            reply["imported"] = [] if fault else [n for n in list(sys.modules) if n not in known]
        with open(path, "w", encoding="ascii") as file:
            json.dump({**reply, "seconds": time.monotonic() - started}, file)

    def _outcome(self) -> dict[str, str]:
        for report in self._reports:
            if report.failed:
                return {"outcome": "failed", "error": _message(report)}
        return {"outcome": "skipped" if any(r.skipped for r in self._reports) else "passed"}

    def _plant(self, fault: dict[str, Any], scratch: str) -> bool:
        file = os.path.join(scratch, "damaged.py")  # AutoGraph reads a function's source.
        with open(file, "w", encoding="utf-8") as out:
            out.write(fault["source"] + "\n")
        code = _inner_code(compile(fault["source"], file, "exec", dont_inherit=True), fault["name"])
        key = os.path.abspath(fault["path"]), fault["line"], fault["name"]
        for function in self._functions.get(key, ()):
            function.__code__ = code
        return key in self._functions


def _inner_code(code: CodeType, name: str) -> CodeType:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
    return inner if inner.co_name == name else _inner_code(inner, name)


def _message(report: pytest.TestReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return " ".join(str(crash.message if crash else report.longrepr).split())[:200]
