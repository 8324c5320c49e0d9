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


def run_pytest(*arguments):
    variables = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    variables["RUNS"] = os.path.abspath("runs")
    command = [sys.executable, "-m", "pytest", "-rA", *arguments]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    found = re.findall(r"^(PASSED|FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE)
    return done.stdout + done.stderr, {node: outcome for outcome, node in found}


def test_a_parallel_run_then_only_what_failed(project):
    output, outcomes = run_pytest("-n", "2", "--junitxml", "junit.xml", "--device", "cpu")
    assert "migrator: originals run on the embedded baseline (TensorFlow 2." in output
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


def test_other_projects_get_no_option_and_no_header(write):
    own_option = "def pytest_addoption(parser):\n    parser.addoption('--device')\n"
    write({"conftest.py": own_option, "plain_test.py": "def test_plain():\n    assert True\n"})
    output, outcomes = run_pytest("--device", "phone")
    assert outcomes == {"plain_test.py::test_plain": "PASSED"}
    assert "migrator:" not in output
