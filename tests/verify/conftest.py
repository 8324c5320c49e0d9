"""One pair of warm parents for the tests of how files are run, which share an xdist group."""

import os
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from migrator.verify.check.checker import Checker
from migrator.verify.check.file_check import FileCheck
from migrator.verify.model import Settings

HEADER = "import ctypes, os, signal, subprocess, sys, time, unittest\nimport tensorflow as tf\n"


@pytest.fixture(scope="session")
def warm():
    checker = Checker(Path(), Path(), Settings())
    checker.new.interpreter().start()
    yield checker
    checker.close()


@pytest.fixture
def checker(warm, workspace):
    warm.turn_to(workspace / "old", workspace / "new")
    return warm


@pytest.fixture
def check(checker, write, tmp_path):
    """Checks a file with the given sources, in which `HERE` is the folder that holds both trees."""

    def run(old, new=None, cache=None, file="a_test.py", device="cpu", **job):
        header = f"{HEADER}HERE = {str(Path.cwd())!r}\n"
        write({f"old/{file}": header + dedent(old), f"new/{file}": header + dedent(new or old)})
        checker.turn_to(checker.old.root, checker.new.root)
        job = replace(checker.job(file, device, None), **job)
        results = FileCheck(checker, job, tmp_path, cache=cache and cache()).results()
        return {result.id.partition("::")[2]: result for result in results}

    return run


@pytest.fixture(scope="session")
def warm_on_1_15():
    if not (python := os.environ.get("MIGRATOR_BASELINE_PYTHON")):
        pytest.skip("needs MIGRATOR_BASELINE_PYTHON")
    checker = Checker(Path(), Path(), Settings(baseline_python=Path(python)))
    checker.new.interpreter().start()
    yield checker
    checker.close()


@pytest.fixture
def verdicts_on(request, write, workspace, tmp_path):
    """The verdicts by id on two trees. `new` has the files that differ."""
    checker = request.getfixturevalue(getattr(request, "param", "warm"))

    def run(files, *paths, new=None, device="cpu"):
        write({f"old/{name}": dedent(text) for name, text in files.items()})
        write({f"new/{name}": dedent(text) for name, text in (files | (new or {})).items()})
        checker.turn_to(workspace / "old", workspace / "new")
        checker.look_in(paths)
        return {
            result.id: result.verdict
            for file, only in checker.finder.tests([device]).items()
            for result in FileCheck(checker, checker.job(file, device, only), tmp_path).results()
        }

    return run
