"""Runs a test file with pytest, so that fixtures, marks and `conftest.py` work as usual."""

from __future__ import annotations

import contextlib
import importlib
import os
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.config import default_plugins
from _pytest.logging import LogCaptureHandler

from .file_run import FileRun
from .hooks import Function, around
from .output import shortened

# Files that hold pytest's settings, in its order of precedence, and the text that shows they do.
_SETTINGS = (
    ("pytest.toml", ""),
    ("pytest.ini", ""),
    (".pytest.ini", ""),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
)
# These would reorder or repeat tests, write into the tree, or take over the watchdog.
_UNWANTED = ("cacheprovider", "faulthandler", "randomly", "rerunfailures", "timeout")
_LOGGED_CHARACTERS = 16 << 20


def warm_up() -> None:
    for name in default_plugins:
        with contextlib.suppress(ImportError):
            importlib.import_module("_pytest." + name)


def run_file(run: FileRun) -> None:
    around(LogCaptureHandler, "emit")(_log_within_bounds)
    root = run.job.root
    arguments = ["--rootdir", root, "--confcutdir", root, "-c", _settings_file(root)]
    arguments += ["-o", "addopts=", "--assert=plain", "--capture=no", "--tb=native", "-q"]
    for name in _UNWANTED:
        arguments += ["-p", "no:" + name]
    pytest.main([*arguments, os.path.join(root, run.job.file)], plugins=[_Listener(run)])


def _log_within_bounds(original: Function, handler: Any, record: Any) -> None:
    if handler.stream.tell() > _LOGGED_CHARACTERS:
        handler.reset()
    original(handler, record)


def _settings_file(root: str) -> str:
    for name, marker in _SETTINGS:
        path = os.path.join(root, name)
        with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            if marker in file.read():
                return path
    return os.devnull


def _name(item: Any) -> str:
    return str(item.nodeid.partition("::")[2].replace("::()", ""))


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
    return "failed", shortened(message.strip()), shortened(detail)


class _Listener:
    def __init__(self, run: FileRun) -> None:
        self._run = run
        self._result = ("passed", "", "")
        self._returned_value = False

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self._run.not_collected(*_failure(report))
        elif report.skipped:
            self._run.not_collected("skipped", _skip_reason(report), "")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        tests = [(_name(i), (i.location[1] or 0) + 1, getattr(i, "cls", None)) for i in items]
        wanted = self._run.collected(tests)
        items[:] = [item for item in items if _name(item) in wanted]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # Around the hook that reports warnings.
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self._result, self._returned_value = ("passed", "", ""), False
        self._run.start_test(_name(item))
        if (yield).excinfo:  # Such as `pytest.exit`: the test never ends, as if it had crashed.
            return
        if self._returned_value and not self._run.test_checked_something:
            self._result = ("skipped", "a helper with the name of a test: it returns a value", "")
        self._run.end_test(*self._result)

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        if warning_message.category.__name__ == "PytestReturnNotNoneWarning":
            self._returned_value = True

    def pytest_runtest_logreport(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if report.failed and self._result[0] != "failed":
            self._result = _failure(report)
        elif report.skipped and not is_subtest and self._result[0] == "passed":
            self._result = ("skipped", _skip_reason(report), "")
