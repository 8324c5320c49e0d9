"""Runs small programs before and after their migration, without importing TensorFlow for each."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def runners():
    """`new`, and where they are at hand `old` with TensorFlow 1 and `oldest` with the first 2."""
    pythons = {"new": sys.executable, "old": os.environ.get("MIGRATOR_BASELINE_PYTHON")}
    pythons["oldest"] = os.environ.get("MIGRATOR_OLDEST_PYTHON")
    script = Path(__file__).with_name("run_forked.py")
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    options["env"] = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with contextlib.ExitStack() as stack:
        yield {
            side: stack.enter_context(subprocess.Popen([python, script], **options))
            for side, python in pythons.items()
            if python
        }


@pytest.fixture
def on_both(runners):
    """Asserts the last line that `new/main.py` prints, and that `old/main.py` printed."""

    def check(expected, without_old=False):
        sides = {
            side: runner for side, runner in runners.items() if side != "old" or not without_old
        }
        if "oldest" in sides:
            shutil.copytree("new", "oldest", dirs_exist_ok=True)
        for side, runner in sides.items():
            print(Path(side).resolve(), file=runner.stdin, flush=True)
        results = {side: json.loads(runner.stdout.readline()) for side, runner in sides.items()}
        for side, (out, err) in results.items():
            assert out.splitlines()[-1:] == [expected], f"{side}: {out}{err[-2000:]}"

    return check
