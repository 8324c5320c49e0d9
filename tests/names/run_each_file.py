"""Runs plain pytest on each file in a process of its own: `python run_each_file.py FILE...`.

The processes are forked from one that has imported TensorFlow and run nothing, which saves an
import per file. Each writes `FILE.json`, which maps its tests to "passed" or to what went wrong.
"""

import json
import os
import sys
from pathlib import Path

import pytest
import tensorflow  # noqa: F401


class Outcomes:
    def __init__(self):
        self.by_test = {}

    def pytest_collectreport(self, report):
        if report.failed:
            self.by_test["collection"] = report.longreprtext

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.rpartition("::")[2]
        # Every tf.test.TestCase inherits `test_session`, which skips itself.
        if name != "test_session" and self.by_test.get(name, "passed") == "passed":
            self.by_test[name] = "passed" if report.passed else report.longreprtext


for path in map(Path, sys.argv[1:]):
    if os.fork() == 0:
        os.chdir(path.parent)
        outcomes = Outcomes()
        sys.argv = ["pytest"]
        pytest.main(["-q", "--tb=short", "-p", "no:cacheprovider", path.name], plugins=[outcomes])
        path.with_suffix(".json").write_text(json.dumps(outcomes.by_test))
        os._exit(0)
    os.wait()
