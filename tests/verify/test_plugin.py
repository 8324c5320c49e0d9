"""The pytest plugin, switched on by one setting in a user's own project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SOURCE = """\
import os
import pytest
import tensorflow as tf

def note(name):
    with open(os.environ["RUNS"], "a") as log:
        log.write(os.path.basename(os.getcwd()) + "." + name + " ")

class Case(tf.test.TestCase):
    def test_same(self):
        note("same")
        self.assertEqual(2, self.evaluate(tf.constant(1) + 1))

    def test_loosened(self):
        self.assertNear(2.0, self.evaluate(tf.sqrt(4.0)), TOLERANCE)

@pytest.mark.parametrize("n", [1])
def test_function(three, n):
    assert three + n == 4
"""
NEEDS_THE_DEVICE = """\
import os
import pytest
import tensorflow as tf

assert os.environ.get("SIDE", "new") == os.path.basename(os.getcwd())
if not tf.config.list_physical_devices("XLA_CPU"):
    pytest.skip("needs the device", allow_module_level=True)

def test_there():
    assert tf.test.TestCase().evaluate(tf.constant(1.0) * 2) == 2
"""
CONFTEST = """\
import sys
import pytest
assert "_migrator_recorder" in sys.modules, "imported by the outer pytest"

@pytest.fixture
def three():
    return 3
"""
LOOSENED = "old/a_test.py::Case::test_loosened[cpu-equivalence]"


@pytest.fixture
def project(write):
    setting = "[pytest]\naddopts = -p migrator.verify.plugin --migration=old,new\n"
    write({"pytest.ini": setting, "plain_test.py": "def test_plain():\n    assert True\n"})
    for side, tolerance in (("old", "1e-6"), ("new", "0.5")):
        write({f"{side}/a_test.py": SOURCE.replace("TOLERANCE", tolerance)})
        write({f"{side}/conftest.py": CONFTEST})


def run_pytest(*arguments, status=None, cwd="."):
    variables = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    variables["RUNS"] = os.path.abspath("runs")
    command = [sys.executable, "-m", "pytest", "-rA", *arguments]
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=300
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    found = re.findall(r"^(PASSED|FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE)
    return done.stdout + done.stderr, {node: outcome for outcome, node in found}


def test_a_parallel_run_then_only_what_failed(project):
    output, outcomes = run_pytest("-n", "2", "--junitxml", "junit.xml", "--device", "cpu")
    assert "migrator: originals run on the emulated TensorFlow 1 (TensorFlow 2." in output
    assert [node for node in outcomes if outcomes[node] != "PASSED"] == [LOOSENED]
    assert "new/a_test.py::test_function[1-cpu]" in outcomes
    assert len(outcomes) == 10
    assert "the tolerance was loosened" in output
    assert sorted(Path("runs").read_text().split()) == ["new.same", "old.same"]
    assert len(ElementTree.parse("junit.xml").findall(".//testcase")) == 10

    Path("runs").unlink()
    assert run_pytest("--lf", "-x", "--device", "cpu")[1] == {LOOSENED: "FAILED"}
    assert not Path("runs").exists()


def test_selection_by_node_id_and_keyword_with_each_device_collected(project, write):
    write({"old/b_test.py": NEEDS_THE_DEVICE, "new/b_test.py": NEEDS_THE_DEVICE})
    options = ["--device", "cpu", "--device", "xla_cpu", "--baseline-env", "SIDE=old"]
    selected = ["new/a_test.py::Case::test_same", "old/b_test.py", "-k", "xla or there"]
    _, outcomes = run_pytest(*selected, *options)
    assert outcomes == {
        "new/a_test.py::Case::test_same[xla_cpu]": "PASSED",
        "old/b_test.py::test_there[xla_cpu]": "PASSED",
        "old/b_test.py::test_there[xla_cpu-equivalence]": "PASSED",
    }
    assert Path("runs").read_text().split() == ["new.same"]


def test_a_socket_worker_with_its_own_copy_and_temporary_folder(project, workspace, tmp_path):
    remote = shutil.copytree(workspace, tmp_path / "remote")
    (tmp_path / "remote-tmp").mkdir()
    serve = (
        "import execnet, socket\n"
        "from execnet.script import socketserver\n"
        "socketserver.execmodel = execnet.gateway_base.get_execmodel('thread')\n"
        "listening = socket.create_server(('127.0.0.1', 0))\n"
        "print(listening.getsockname()[1], flush=True)\n"
        "socketserver.startserver(listening)\n"
    )
    variables = {**os.environ, "TMPDIR": str(tmp_path / "remote-tmp"), "RUNS": str(remote / "runs")}
    with subprocess.Popen(
        [sys.executable, "-c", serve], cwd=remote, env=variables, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = f"socket=127.0.0.1:{int(server.stdout.readline())}//chdir={remote}"
            output, outcomes = run_pytest("-d", "--tx", address, "--device", "cpu", "-k", "same")
        finally:
            server.terminate()
    assert list(outcomes.values()) == ["PASSED"] * 3, output
    assert sorted((remote / "runs").read_text().split()) == ["new.same", "old.same"]
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--migration=olld,neww"], "there is no folder"),
        (["--migration=old,neww"], "there is no folder"),
        (["--migration=old/a_test.py,new/a_test.py"], "there is no folder"),
        (["--migration="], "takes two folders"),
        (["--migration=old,"], "takes two folders"),
        (["--migration=old,new/../old"], "one folder twice"),
        (["--migration=old,new", "plain_test.py"], "would compare nothing"),
        (["--baseline-python="], "--baseline-python is empty"),
        (["-o", "addopts=", "-p", "migrator.verify.plugin", "--baseline-python=x"], "needs --migr"),
    ],
)
def test_options_that_would_compare_nothing_are_refused(project, arguments, message):
    assert message in run_pytest(*arguments, status=pytest.ExitCode.USAGE_ERROR)[0]


def test_trees_that_pytest_passes_over_fail_the_run_unless_that_was_asked_for(project):
    output, _ = run_pytest("-o", "norecursedirs=old new", status=1)
    assert "failed, since nothing was compared" in output
    assert "nothing was compared" in run_pytest("plain_test.py", status=0)[0]


def test_a_comparison_that_is_all_skips_fails(project, write):
    skipped = "import unittest\n@unittest.skip('later')\ndef test_it():\n    pass\n"
    write({f"{side}/a_test.py": skipped for side in ("old", "new")})
    assert "every test was skipped" in run_pytest("--device=cpu", status=1)[0]


def test_trees_beside_the_rootdir_are_compared_as_their_own_pytest_finds_them(write):
    setting = "[pytest]\naddopts = -p migrator.verify.plugin --migration=../old,../link\n"
    write({"ci/pytest.ini": setting, "ci/plain_test.py": "def test_plain():\n    assert True\n"})
    for side, bound in (("old", 2), ("new", 3)):
        write({
            f"{side}/pytest.ini": "[pytest]\npython_files = check_* *_test.py\nnorecursedirs = x",
            f"{side}/conftest.py": CONFTEST + "collect_ignore = ['ignored_test.py']",
            f"{side}/ignored_test.py": "import no_such_module",
            f"{side}/build/check_a.py": f"def test_it():\n    assert 1 < {bound}\n",
        })  # fmt: skip
    Path("link").symlink_to("new")
    assert run_pytest("-n", "1", "--device=cpu", status=1, cwd="ci")[1] == {
        "plain_test.py::test_plain": "PASSED",
        "../old/build/check_a.py::test_it[cpu]": "PASSED",
        "../link/build/check_a.py::test_it[cpu]": "PASSED",
        "../old/build/check_a.py::test_it[cpu-equivalence]": "FAILED",
    }


def test_other_projects_get_no_option_and_no_header(write):
    own_option = "def pytest_addoption(parser):\n    parser.addoption('--device')\n"
    write({"conftest.py": own_option, "plain_test.py": "def test_plain():\n    assert True\n"})
    output, outcomes = run_pytest("--device", "phone")
    assert outcomes == {"plain_test.py::test_plain": "PASSED"}
    assert "migrator:" not in output


@pytest.mark.skipif(not os.environ.get("MIGRATOR_BASELINE_PYTHON"), reason="needs TensorFlow 1.15")
def test_tensorflow_2_in_pytest_itself_does_not_make_the_baseline_eager(write):
    old = "import tensorflow as tf\n\ndef test_graph():\n    assert not tf.executing_eagerly()\n"
    new = old.replace("\n\n", "\ntf.compat.v1.disable_eager_execution()\n\n")
    write({"conftest.py": "import tensorflow\n", "old/a_test.py": old, "new/a_test.py": new})
    baseline = f"--baseline-python={os.environ['MIGRATOR_BASELINE_PYTHON']}"
    text, found = run_pytest("-p", "migrator.verify.plugin", "--migration=old,new", baseline)
    assert found["old/a_test.py::test_graph[cpu-equivalence]"] == "PASSED", text
