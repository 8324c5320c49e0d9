"""Runs a test file with pytest, so that fixtures, marks and `conftest.py` work as usual."""

from __future__ import annotations

import contextlib
import doctest
import importlib
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.config import default_plugins
from _pytest.logging import LogCaptureHandler

from ..basics.hooks import Function, around
from .case_names import pytest_aliases
from .file_run import FileRun
from .pytest_listing import is_doctests, is_python_file
from .pytest_start import run_pytest

_LOGGED_CHARACTERS = 16 << 20


def warm_up() -> None:
    for name in default_plugins:
        with contextlib.suppress(ImportError):
            importlib.import_module("_pytest." + name)


def run_file(run: FileRun) -> None:
    around(LogCaptureHandler, "emit")(_log_within_bounds)
    run_pytest(run.job, [run.job.file], [_Listener(run)])


def _log_within_bounds(original: Function, handler: Any, record: Any) -> None:
    if handler.stream.tell() > _LOGGED_CHARACTERS:
        handler.reset()
    original(handler, record)


def _names(items: list[Any]) -> dict[Any, str]:
    """Before version 8, pytest can give two cases one id."""
    by_name: dict[str, Any] = {}
    for item in items:
        name = str(item.nodeid.partition("::")[2].replace("::()", "")) or item.name
        while by_name.setdefault(name, item) is not item:
            name = name[:-1] + "+]" if name.endswith("]") else name + "+"
    return {item: name for name, item in by_name.items()}


def _expected_output(item: Any) -> list[Any]:
    """Of a doctest's examples."""
    examples = item.dtest.examples if hasattr(item, "dtest") else ()
    checks = [each for each in examples if each.want and not each.options.get(doctest.SKIP)]
    return [[each.want, sorted(each.options.items())] for each in checks]


def _skip_reason(report: Any) -> str:
    if hasattr(report, "wasxfail"):
        return "expected to fail" + (": " + report.wasxfail if report.wasxfail else "")
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr
    return str(reason).replace("Skipped: ", "", 1)


def _failure(report: Any) -> tuple[str, str, str]:
    detail = str(report.longrepr)
    crash = getattr(report.longrepr, "reprcrash", None)
    marked = [line[1:] for line in detail.splitlines() if line.startswith("E ")]
    message = crash.message if crash else "\n".join(marked) or detail.strip().rpartition("\n")[2]
    return "failed", message.strip(), detail


class _Listener:
    def __init__(self, run: FileRun) -> None:
        self._run = run
        self._result = ("passed", "", "")
        self._returned_value = False
        self._names: dict[Any, str] = {}

    def pytest_collectstart(self, collector: Any) -> None:
        # pytest looks for tests in any file that it is given by name.
        if self._run.job.only_doctests and is_python_file(collector) and not is_doctests(collector):
            collector.collect = list

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self._run.not_collected(*_failure(report))
        elif report.skipped:
            self._run.not_collected("skipped", _skip_reason(report), "")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        names = self._names = _names(items)
        tests = [(names[i], (i.location[1] or 0) + 1, getattr(i, "cls", None)) for i in names]
        cases = {names[item]: item.callspec.params for item in names if hasattr(item, "callspec")}
        wanted = self._run.collected(tests, pytest_aliases(cases))
        items[:] = [item for item in names if names[item] in wanted]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # Around the hook that reports warnings.
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self._result, self._returned_value = ("passed", "", ""), False
        self._run.start_test(self._names[item])
        if (yield).excinfo:  # Such as `pytest.exit`: the test never ends, as if it had crashed.
            return
        if self._returned_value and not self._run.test_checked_something:
            self._result = ("skipped", "a helper with the name of a test: it returns a value", "")
        self._run.end_test(*self._result, expected_output=_expected_output(item))

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        if warning_message.category.__name__ == "PytestReturnNotNoneWarning":
            self._returned_value = True

    def pytest_runtest_logreport(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if report.failed and self._result[0] != "failed":
            self._result = _failure(report)
        elif report.skipped and not is_subtest and self._result[0] == "passed":
            self._result = ("skipped", _skip_reason(report), "")
