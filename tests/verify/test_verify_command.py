"""`migrator verify` and `migrator baseline` when things are missing or are interrupted."""

import os
import signal
import subprocess
import sys
import time
from importlib import metadata, util
from pathlib import Path

import pytest

RELEASE = metadata.version("tensorflow").rpartition(".")[0]
PASSING = "def test_it():\n    assert 1 == 1\n"


@pytest.fixture
def trees(write):
    write({"old/a_test.py": PASSING, "new/a_test.py": PASSING})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old", "nowhere"], "nowhere: no such file or folder"),
        (["old", "new/a_test.py"], "two folders or two files"),
        (["old", "new", "b_test.py"], "b_test.py: not found"),
        (["old", "new", "../new/a_test.py"], "relative to both trees"),
        (["old", "new", "--baseline-python", "nowhere"], "migrator baseline"),
        (["old", "new", "--baseline-python", ""], "--baseline-python is empty"),
        (["old", "new", ".::test_it"], "starts with its file"),
        (["old", "new", "--tolerance", "float32"], "DTYPE=RTOL,ATOL"),
        (["old", "new", "--baseline-env", "NAME"], "is not NAME=VALUE"),
        (["old", "new", "--json", "old/a_test.py"], "would overwrite code"),
    ],
)
def test_bad_input_is_an_error(cli, trees, arguments, message):
    run = cli("verify", *arguments)
    assert (run.status, message in run.err) == (2, True)


def test_without_tensorflow_it_says_what_to_install(cli, trees, monkeypatch):
    find_spec = util.find_spec
    monkeypatch.setattr(util, "find_spec", lambda n: None if n == "tensorflow" else find_spec(n))
    run = cli("verify", "old", "new")
    assert run.status == 2
    assert f"pip install tensorflow 'tf-keras=={RELEASE}.*'" in run.err


def test_the_summary_names_the_tf_keras_that_fits(cli, write, monkeypatch):
    write({"a.py": "import tensorflow as tf\n\ntf.layers.dense(tf.placeholder(tf.float32), 1)\n"})
    monkeypatch.setattr(metadata, "version", lambda name: "2.16.1")
    assert "tf-keras==2.16.*" in cli("a.py", "--check").out
    monkeypatch.setattr(metadata, "version", lambda name: "1.15.5")
    assert "of your TensorFlow's version" in cli("a.py", "--check").out


def test_a_baseline_without_tensorflow_is_named(cli, trees):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    run = cli("verify", "old", "new", "--baseline-python", "bare/bin/python")
    assert run.status == 2
    assert f"TensorFlow is not installed for {Path('bare/bin/python').absolute()}" in run.err


def test_a_run_that_compares_nothing_is_not_green(cli, write):
    skipped = "import unittest\n@unittest.skip('later')\ndef test_it():\n    pass\n"
    write({f"{side}/a_test.py": skipped for side in ("old", "new")})
    run = cli("verify", "old", "new")
    assert (run.status, "Nothing was compared" in run.out) == (1, True)


def test_a_mistyped_test_is_an_error_beside_one_that_exists(cli, trees):
    run = cli("verify", "old", "new", "a_test.py::test_it", "a_test.py::test_i")
    assert (run.status, run.err.strip().endswith("no such test: a_test.py::test_i")) == (2, True)


def processes_marked(mark):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if mark.encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            continue
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(write, workspace, ending):
    hanging = (
        "import subprocess, time\n"
        "def test_it():\n"
        "    subprocess.Popen(['sleep', '100'], start_new_session=True)\n"
        f"    open({str(workspace / 'started')!r}, 'w').close()\n"
        "    time.sleep(100)\n"
    )
    write({"old/a_test.py": hanging, "new/a_test.py": PASSING})
    mark = f"RUN_MARK={workspace}"
    variables = {**os.environ, "RUN_MARK": str(workspace), "TMPDIR": str(workspace)}
    command = subprocess.Popen(
        [sys.executable, "-m", "migrator", "verify", "old", "new"],
        env=variables,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not Path("started").exists():
        assert command.poll() is None
        time.sleep(0.1)
    assert len(processes_marked(mark)) == 5
    command.send_signal(ending)
    command.wait(30)
    deadline = time.monotonic() + (5 if ending == signal.SIGKILL else 0)
    while processes_marked(mark) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert processes_marked(mark) == []


def test_installing_registers_no_pytest_plugin():
    assert not [e for e in metadata.entry_points(group="pytest11") if "migrator" in e.value]


class TestBaseline:
    """With stand-ins for the tools. CI builds the real environment."""

    @pytest.fixture
    def tool(self, write, workspace, monkeypatch):
        monkeypatch.setenv("PATH", str(workspace / "tools"))

        def install(name, body):
            write({f"tools/{name}": f"#!{sys.executable}\nimport os, sys\n{body}\n"})
            Path("tools", name).chmod(0o755)

        return install

    CREATES = (
        "open('built', 'a').write('x')\n"
        "os.makedirs(sys.argv[-1] + '/bin')\n"
        "os.symlink('/bin/true', sys.argv[-1] + '/bin/python')"
    )

    def test_with_no_tool_it_says_what_to_install(self, cli, tool):
        run = cli("baseline")
        assert (run.status, run.out) == (2, "")
        assert "micromamba, conda, uv or Python 3.7" in run.err

    def test_it_falls_back_to_the_next_tool_and_builds_once(self, cli, tool):
        tool("conda", "sys.exit('no channel')")
        tool("uv", self.CREATES)
        first, second = cli("baseline"), cli("baseline")
        assert (first.status, second.out) == (0, first.out)
        assert Path(first.out.strip()).exists()
        assert Path("built").read_text() == "x"

    def test_uv_that_has_no_python_3_7_gets_it_from_conda_forge(self, cli, tool):
        no_download = "if sys.argv[1] == 'venv': sys.exit('No interpreter found')\n"
        tool("uv", f"{no_download}assert os.path.isfile(sys.argv[-2])\n{self.CREATES}")
        run = cli("baseline")
        assert (run.status, "with uv and conda-forge" in run.err) == (0, True)

    def test_one_from_before_is_confined_and_keeps_what_was_added(self, cli, tool):
        tool("uv", self.CREATES)
        folder = Path(cli("baseline").out.strip()).parents[1]
        for name in ("pyvenv.cfg", "migrator-confined.txt"):
            (folder / name).unlink()
        (folder / "added.py").touch()
        assert ["Shutting" in cli("baseline").err for _ in range(2)] == [True, False]
        assert {"pyvenv.cfg", "added.py"} <= set(os.listdir(folder))
        assert Path("built").read_text() == "x"

    def test_keras_gets_an_environment_that_borrows_the_rest(self, cli, tool):
        python = (
            "open('calls', 'a').write(' '.join(sys.argv) + '\\n')\n"
            "if 'venv' in sys.argv:\n"
            "    os.makedirs(sys.argv[-1] + '/lib/python3.7/site-packages')\n"
            "    os.makedirs(sys.argv[-1] + '/bin')\n"
            "    os.symlink(os.path.abspath('tools/python'), sys.argv[-1] + '/bin/python')"
        )
        tool("python", python)
        tool("uv", self.CREATES.replace("'/bin/true'", "os.path.abspath('tools/python')"))
        first, second = (cli("baseline", "--keras", "2.2.4") for _ in range(2))
        assert (first.status, second.out) == (0, first.out)
        (install,) = [line for line in Path("calls").read_text().splitlines() if "keras==" in line]
        assert install.startswith(first.out.strip()) and "keras==2.2.4" in install
        lender = Path(cli("baseline").out.strip()).parents[1]
        (borrowed,) = Path(first.out.strip()).parents[1].rglob("migrator-borrowed.pth")
        assert f"{lender}/lib" in borrowed.read_text()

    def test_a_keras_for_tensorflow_2_is_refused(self, cli, tool):
        run = cli("baseline", "--keras", "2.4.3")
        assert (run.status, "2.0.0 to 2.3.1" in run.err) == (2, True)

    def test_a_half_built_environment_is_never_handed_out(self, cli, tool):
        tool("uv", self.CREATES.replace("/bin/true", "/bin/false"))
        for _ in range(2):
            run = cli("baseline")
            assert (run.status, "pip install" in run.err) == (2, True)
