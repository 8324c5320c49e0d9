"""Runs a test file in an interpreter that has no pytest, under the names pytest would give."""

from __future__ import annotations

import fnmatch
import importlib
import inspect
import os
import sys
import traceback
import unittest
from types import ModuleType
from typing import Any

from .file_run import FileRun


def run_file(run: FileRun) -> None:
    try:
        module = _import(os.path.join(run.job.root, run.job.file))
    except unittest.SkipTest as skip:
        run.not_collected("skipped", str(skip), "")
        return
    except (Exception, SystemExit) as error:
        run.not_collected("failed", f"{type(error).__name__}: {error}", traceback.format_exc())
        return
    cases = _cases(module, run.job.naming)
    wanted = run.collected([(name, 1, type(case)) for name, case in cases.items()], {})
    chosen = {name: case for name, case in cases.items() if name in wanted}
    result = _Result(run, chosen)
    unittest.TestSuite(chosen.values()).run(result)
    result.report_unstarted()


def _import(path: str) -> ModuleType:
    folder, name = os.path.split(os.path.splitext(path)[0])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = package + "." + name
    sys.path.insert(0, folder)
    return importlib.import_module(name)


def _cases(module: ModuleType, naming: dict[str, list[str]]) -> dict[str, unittest.TestCase]:
    def is_among(kind: str, name: str) -> bool:
        return any(name.startswith(each) or fnmatch.fnmatch(name, each) for each in naming[kind])

    cases: dict[str, unittest.TestCase] = {}
    for name, value in list(vars(module).items()):
        if inspect.isfunction(value) and is_among("python_functions", name):
            if getattr(value, "__test__", True):
                cases[name] = unittest.FunctionTestCase(value)
        elif not inspect.isclass(value) or not getattr(value, "__test__", True):
            continue
        elif issubclass(value, unittest.TestCase):
            for method in unittest.TestLoader().getTestCaseNames(value):
                cases[name + "::" + method] = value(method)
        elif is_among("python_classes", name):
            for method in dir(value):
                if is_among("python_functions", method):
                    cases[name + "::" + method] = _plain_method(value(), method)
    return cases


def _plain_method(instance: object, name: str) -> unittest.TestCase:
    method = getattr(instance, name)

    def fixture(hook: str) -> Any:
        function: Any = getattr(instance, hook, lambda: None)
        return (lambda: function(method)) if inspect.signature(function).parameters else function

    return unittest.FunctionTestCase(method, fixture("setup_method"), fixture("teardown_method"))


class _Result(unittest.TestResult):
    def __init__(self, run: FileRun, cases: dict[str, unittest.TestCase]) -> None:
        super().__init__()
        self._run = run
        self._unstarted = {id(case): name for name, case in cases.items()}

    def startTest(self, test: unittest.TestCase) -> None:
        self.report_unstarted(before=test)
        self._take_outcome()
        self._run.start_test(self._unstarted.pop(id(test)))

    def stopTest(self, test: unittest.TestCase) -> None:
        self._run.end_test(*self._take_outcome())

    def report_unstarted(self, before: unittest.TestCase | None = None) -> None:
        """Tests that were passed over share the outcome of the class fixture that stopped them."""
        outcome = self._take_outcome()
        for key in list(self._unstarted):
            if key == id(before):
                break
            self._run.start_test(self._unstarted.pop(key))
            self._run.end_test(*outcome)

    def _take_outcome(self) -> tuple[str, str, str]:
        outcome = ("passed", "", "")
        if self.errors or self.failures:
            detail = (self.errors + self.failures)[0][1]
            lines = [line for line in detail.splitlines()[1:] if line[:1].strip()]
            outcome = ("failed", "\n".join(lines), detail)
        elif self.skipped:
            outcome = ("skipped", self.skipped[0][1], "")
        elif self.expectedFailures:
            outcome = ("skipped", "expected to fail", "")
        self.errors, self.failures, self.skipped, self.expectedFailures = [], [], [], []
        return outcome
