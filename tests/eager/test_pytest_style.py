"""A tree of plain tests, fixtures and hooks, converted in one step and in two."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from driver import options_of

from migrator.project.input.source import open_source
from migrator.project.run.whole_tree import migrate_all
from migrator.settings import load_settings

CASES = Path(__file__).parents[1] / "cases" / "pytest_style"
SESSION = """\
import pytest
import tensorflow as tf


@pytest.fixture{options}
def sess():
    with tf.Session() as session:
        yield session
"""
CONVERTS = """\
import tensorflow as tf


def test_sum(sess):
    assert sess.run(tf.add(1, 2)) == 3
"""


def tried(folder):
    """Writes every conversion in place, as the first round of `--verify` would have them."""
    source = open_source(Path(folder), load_settings(Path(folder)))
    outcomes = migrate_all(source, options_of(eager=True, try_bold=True), jobs=1)
    for path, outcome in outcomes.items():
        if outcome.output is not None:
            Path(folder, path).write_bytes(outcome.output)
    return {test.name: test for each in outcomes.values() for test in each.result.tests}


def code_in(folder):
    """Without the names of support modules, which are drawn from the code that came first."""
    files = (p for p in Path(folder).rglob("*.py") if not p.name.startswith("_tf1_"))
    return {
        str(path.relative_to(folder)): re.sub(r"_tf1_\w+_support", "", path.read_text())
        for path in files
    }


def meaning(code):
    """But for layout, imports, and the names that the first step has moved."""
    return "".join(re.sub(r"(?m)^(from|import) .*|compat\.v1\.", "", code).split())


def test_all_that_is_not_marked_converts_and_is_equivalent(cli):
    run = cli(CASES, "dst", "--eager", "--verify", "--json=-")
    assert run.status == 0, run.err
    for path, file in run.files.items():
        lines = (CASES / path).read_text().splitlines() if file["tests"] else []
        for test in file["tests"]:
            assert (test["mode"] == "graph") == ("# stays" in lines[test["line"] - 1]), test
    in_a_graph = [t for f in run.files.values() for t in f["tests"] if t["mode"] == "graph"]
    ran = json.loads(run.stdout)["verify"]["tests"]
    with_one = [t for t in ran if t["new_mode"] == "graph" or t["new_used_session"]]
    pinned = {test["name"] for test in in_a_graph}
    assert {test["id"].partition("::")[2] for test in with_one} <= pinned
    assert not [test for test in in_a_graph if "--verify" in test["reason"]]
    assert {t["cause"] for t in in_a_graph if t["name"] == "test_lasting"} == {"shared-code"}
    assert cli(CASES, "dst", "--eager", "--check").status == 0
    assert cli("dst", "--check").status == 0

    # `verify` gives each file a process, and a user's pytest does not.
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short"]
    done = subprocess.run(command, cwd="dst", env=environment, text=True, capture_output=True)
    assert f"{len(ran)} passed" in done.stdout, done.stdout


def test_two_steps_give_what_one_does(cli):
    shutil.copytree(CASES, "one")
    tried("one")
    cli(CASES, "two")
    tried("two")
    once = code_in("two")
    assert {p: meaning(c) for p, c in once.items()} == {
        p: meaning(c) for p, c in code_in("one").items()
    }
    assert "\n\n\n\n" not in "".join(once.values())
    tried("two")
    assert code_in("two") == once


def test_nothing_unused_is_left(workspace):
    shutil.copytree(CASES, "tree")
    tried("tree")
    code = code_in("tree")
    assert "def returned" not in code["tests/asked/conftest.py"]
    assert "def only_converted():" in code["tests/asked/conftest.py"]
    assert "shop_session" not in code["tests/asked/test_imported.py"]
    assert "def shop_session" in code["shop/testing.py"]
    assert "fresh_graph" not in "".join(code.values())
    assert code["tests/plain/test_hooks.py"].count("def teardown_") == 1
    rules = ["--isolated", "--no-cache", "--select", "F401,F811,F821,F841"]
    done = subprocess.run(
        [sys.executable, "-m", "ruff", "check", *rules, "tree"], capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode()


def test_without_a_run_no_fixture_changes(cli):
    cli(CASES, "pinned")
    cli(CASES, "eager", "--eager")
    before, after = code_in("pinned"), code_in("eager")
    assert [p for p in before if before[p] != after[p]] in ([], ["tests/plain/test_functions.py"])


@pytest.mark.parametrize(
    "other",
    [
        {"test_other.py": "def test_gives(sess):\n    return sess\n"},
        {"test_other.py": "def test_late(request):\n    request.getfixturevalue('sess')\n"},
        {"test_other.py": "import pytest\n\n\n@pytest.fixture\ndef idle(sess):\n    pass\n"},
        {"test_other.py": "def test_broken(sess:\n"},
        {"test_other.py": "from conftest import sess\n"},
        {"pytest.ini": "[pytest]\nusefixtures = sess\n"},
    ],
)
def test_a_fixture_stays_while_anything_may_ask_for_it(write, other):
    files = {"conftest.py": SESSION.format(options=""), "test_sum.py": CONVERTS, **other}
    write({f"tree/{name}": text for name, text in files.items()})
    assert tried("tree")["test_sum"].converted
    assert "def sess():" in Path("tree/conftest.py").read_text()


def test_a_test_whose_pin_cannot_be_seen_keeps_its_session_and_the_others_with_it(write):
    other = """\
import tensorflow as tf


class OldTest(tf.test.TestCase):
    def setUp(self):
        self.queue = tf.FIFOQueue(1, tf.int32)

    def test_size(self):
        self.assertIs(self.queue.size().graph, tf.get_default_session().graph)
"""
    conftest = SESSION.format(options="(autouse=True)")
    write({"tree/conftest.py": conftest, "tree/test_sum.py": CONVERTS, "tree/test_old.py": other})
    test = tried("tree")["test_sum"]
    assert (test.cause, test.cause_place[0]) == ("shared-code", "conftest.py")
    assert "@_tf1_graph_mode()" in Path("tree/conftest.py").read_text()


def test_a_fixture_of_tensorflow_2_is_left_alone(write):
    conftest = SESSION.format(options="(autouse=True)").replace("tf.S", "tf.compat.v1.S")
    test = "import tensorflow as tf\n\n\ndef test_sum():\n    assert tf.add(1, 2).numpy() == 3\n"
    write({"tree/conftest.py": conftest, "tree/test_sum.py": test})
    write({"tree/requirements.txt": "tensorflow>=2.10\n"})
    tried("tree")
    assert Path("tree/conftest.py").read_text() == conftest
