"""Every kind of hook, fixture and test runs in graph mode once migrated, and leaves no trace."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.cli import run

HERE = Path(__file__).parent
CASES = HERE.parent / "cases" / "hooks"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
OLDEST = os.environ.get("MIGRATOR_OLDEST_PYTHON")


def execute(python, folder, *arguments):
    visits = folder.with_name("visits.txt")
    visits.write_text("")
    settings = {
        "VISITS": str(visits),
        "PYTHONPATH": str(HERE),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    done = subprocess.run(
        [python, "-m", *arguments],
        cwd=folder,
        env=os.environ | settings,
        text=True,
        capture_output=True,
    )
    return done.stdout + done.stderr, visits.read_text().splitlines()


def run_pytest(python, folder):
    options = ["-p", "watch_state", "-q", "--tb=short", "-k", "not test_session"]
    output, visits = execute(python, folder, "pytest", *options)
    return output, visits, json.loads(folder.with_name("visits.json").read_text())


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hooks") / "new"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder.with_name("cache")))
        assert run([str(CASES), str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def after(migrated):
    return run_pytest(sys.executable, migrated)


def places_in(paths):
    """The constant start of each place that these files visit."""
    calls = (n for p in paths for n in ast.walk(ast.parse(p.read_text())) if type(n) is ast.Call)
    found = (re.search(r"visit(?:\(|, )'([^'%]+)", ast.unparse(call)) for call in calls)
    return {match[1] for match in found if match}


def unvisited(paths, visits):
    return {place for place in places_in(paths) if not any(v.startswith(place) for v in visits)}


def test_only_the_tests_that_are_meant_to_fail_do(after):
    output, visits, result = after
    failed = {test for test, outcome in result["outcomes"].items() if outcome == "failed"}
    assert failed == {test for test in result["outcomes"] if "::test_fails" in test}, output
    assert len(result["outcomes"]) > 50, output
    assert not unvisited(set(CASES.rglob("*.py")) - {CASES / "newer_unittest.py"}, visits)


def test_tensorflow_2_is_back_after_each_test(after):
    assert after[2]["disturbed"] == []


@pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
def test_the_same_ran_on_tensorflow_1(after, tmp_path):
    shutil.copytree(CASES, tmp_path / "old")
    output, visits, result = run_pytest(BASELINE, tmp_path / "old")
    assert result["outcomes"] == after[2]["outcomes"], output
    assert sorted(visits) == sorted(after[1])  # The two versions of pytest collect in other orders.


@pytest.mark.skipif(not OLDEST, reason="MIGRATOR_OLDEST_PYTHON is not set")
def test_the_same_runs_on_the_oldest_versions(after, migrated):
    output, visits, result = run_pytest(OLDEST, migrated)
    assert result == after[2], output
    assert sorted(visits) == sorted(after[1])


def test_under_unittest(migrated):
    names = ["unittest_test", "newer_unittest"]
    output, visits = execute(sys.executable, migrated, "unittest", *names)
    assert not unvisited([CASES / f"{name}.py" for name in names], visits), output
    failed = re.findall(r"(?m)^(?:FAIL|ERROR): (\w+)", output)
    assert sorted(failed) == [
        *(
            "setUpClass",
            "test_fails_and_cleans_up",
            "test_fails_in_clean_up",
            "test_fails_in_set_up",
        )
    ], output


def test_a_second_run_changes_nothing(migrated, cli):
    assert cli(migrated, "--check").status == 0


GENERATORS = """\
import asyncio

import tensorflow as tf

from a_test import _tf1_graph_mode

seen = []


def note(*more):
    seen.extend([*more, "eager" if tf.executing_eagerly() else "graph"])


@_tf1_graph_mode()
def steps():
    note((yield))
    try:
        yield
    except KeyError:
        note("caught")
    return "done"


@_tf1_graph_mode()
async def async_steps():
    note((yield))
    try:
        yield
    except KeyError:
        await asyncio.sleep(0)
        note("caught")


async def drive():
    running = async_steps()
    await running.asend(None)
    note(await running.asend("sent"))
    try:
        await running.athrow(KeyError())
    except StopAsyncIteration:
        note("done")


running = steps()
next(running)
note(running.send("sent"))
try:
    running.throw(KeyError())
except StopIteration as end:
    note(end.value)
asyncio.run(drive())
print(*seen)
"""


def test_a_generator_is_in_graph_mode_only_while_it_runs(cli, write, on_both):
    test = "import tensorflow as tf\n\n\ndef test_a():\n    tf.placeholder(tf.int32)\n"
    write({"old/a_test.py": test})
    assert cli("old", "new").status == 0
    write({"new/main.py": GENERATORS})
    on_both(" ".join(["sent graph None eager caught graph done eager"] * 2), without_old=True)
