"""A pytest plugin that writes what became of each test as JSON lines.

It also runs under the baseline's Python 3.7, so it imports nothing from this project.
"""

from __future__ import annotations

import hashlib
import json
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

import pytest

# TensorFlow's errors quote the stack that built the failing op.
_QUOTED_FRAME = re.compile(r'File "([^"]+)", line (\d+)')


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--outcomes-file")
    parser.addoption("--disable-v2-behavior", action="store_true")
    parser.addoption("--sampled-tests", type=int)
    parser.addoption("--note-entered", action="store_true")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    drawn = sorted(items, key=lambda item: hashlib.sha256(item.nodeid.encode()).digest())
    kept = set(drawn[: config.getoption("--sampled-tests")])
    items[:] = [item for item in items if item in kept]


def pytest_configure(config: pytest.Config) -> None:
    writer = _Writer(config.getoption("--outcomes-file"))
    config.pluginmanager.register(writer)
    if config.getoption("--note-entered"):
        sys.settrace(lambda frame, *_: writer.entered.add(frame.f_code))
    if config.getoption("--disable-v2-behavior"):
        import tensorflow as tf

        tf.compat.v1.disable_v2_behavior()


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


class _Writer:
    def __init__(self, path: str) -> None:
        self._path = path
        self.entered: set[Any] = set()

    def _write(self, **event: object) -> None:
        with open(self._path, "a", encoding="utf-8") as out:
            out.write(json.dumps(event) + "\n")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        is_subtest = hasattr(report, "context")
        if report.failed or (report.when == "call" and not is_subtest) or report.skipped:
            self._write(id=report.nodeid, outcome=report.outcome)

    def pytest_sessionfinish(self) -> None:
        sys.settrace(None)
        if self.entered:
            frames = [(code.co_filename, code.co_firstlineno) for code in self.entered]
            self._write(id="", outcome="entered", frames=frames)

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        error = call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError):
            error = error.__cause__ or error
        frames = []
        for link in reversed(list(_chain(error))):
            frames += [(f.filename, f.lineno) for f in traceback.extract_tb(link.__traceback__)]
        frames += [(path, int(line)) for path, line in _QUOTED_FRAME.findall(str(error))]
        message = f"{type(error).__name__}: {error}"
        self._write(id=node.nodeid, outcome="failed", error=message, frames=frames)
