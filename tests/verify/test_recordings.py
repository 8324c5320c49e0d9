"""An original is recorded once, and later migrations are judged by that alone."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.xdist_group("recordings")

TESTS = """\
import numpy as np
import tensorflow as tf


class ScaleTest(tf.test.TestCase):
    def test_small(self):
        with self.cached_session() as sess:
            self.assertGreater(sess.run(tf.log(3.0)), 1)
            assert abs(sess.run(tf.exp(0.0)) - 1) < 0.5  # It is recorded in two forms.

    def test_large(self):
        with self.cached_session() as sess:
            self.assertEqual(sess.run(tf.range(100000.0) * 2).shape, (100000,))

    def test_unseeded(self):
        with self.cached_session() as sess:
            self.assertLess(sess.run(tf.random_uniform([])), 1)
"""
SCRIPT = """\
import tensorflow as tf

w = tf.Variable(tf.random_normal([3]))
loss = tf.reduce_sum(tf.square(w - 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print(sess.run([train, loss])[1])
"""


def migrator(*arguments, cwd):
    command = [sys.executable, "-m", "migrator", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "old").mkdir()
    (folder / "old/scale_test.py").write_text(TESTS)
    (folder / "old/train.py").write_text(SCRIPT)
    (folder / "old/pyproject.toml").write_text('[tool.migrator]\nrun = ["train.py"]\n')
    for arguments in (("old", "new"), ("record", "old", "recorded")):
        done = migrator(*arguments, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture
def moved(made, workspace):
    """Elsewhere, and with empty caches."""
    shutil.copytree(made, workspace, dirs_exist_ok=True)
    return workspace


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def results(run):
    return {test["id"].rpartition("::")[2]: test for test in json.loads(run.out)["tests"]}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_it_judges_without_the_original(moved, cli):
    shutil.rmtree("old")
    edit("new/scale_test.py", "log(3.0)", "log(4.0)")
    found = results(cli("verify", "recorded", "new", "--device", "cpu", "--json", "-"))
    assert {name: test["verdict"] for name, test in found.items()} == {
        "test_small": "different",
        "test_large": "equivalent",
        "test_unseeded": "equivalent",
        "train.py": "equivalent",
    }
    assert "tf.log(3.0)" in found["test_small"]["divergence"]["old"]["source"]


def test_damage_to_a_large_array_and_to_a_script_is_seen_on_another_device(moved, cli):
    edit("new/scale_test.py", "* 2)", "* 2 + tf.one_hot(77777, 100000) * 1e9)")
    edit("new/train.py", "(0.1)", "(0.11)")
    found = results(cli("verify", "recorded", "new", "--device", "xla_cpu", "--json", "-"))
    assert found["test_large"]["verdict"] == found["train.py"]["verdict"] == "different"
    assert found["test_small"]["verdict"] == "equivalent"


def test_recording_again_gives_the_same_bytes_and_nothing_of_this_machine(made, moved, cli):
    assert cli("record", "old", "again").status == 0
    assert contents(moved / "again") == contents(made / "recorded")
    for archive in (moved / "again").rglob("*.zip"):
        with zipfile.ZipFile(archive) as opened:
            for member in map(opened.read, opened.namelist()):
                assert str(moved).encode() not in member
                assert sys.prefix.encode() not in member


def test_a_changed_or_added_original_is_never_equivalent(moved, cli):
    edit("old/scale_test.py", "log(3.0)", "log(5.0)")
    Path("old/more_test.py").write_text(TESTS.replace("test_", "test_more_"))
    run = cli("verify", "old", "new", "--recording", "recorded", "--device", "cpu", "--json", "-")
    found = results(run)
    assert found["test_small"]["verdict"] == "inconclusive"
    assert "changed" in found["test_small"]["reason"]
    assert [t["verdict"] for t in found.values() if "more_test" in t["id"]] == ["inconclusive"]
    check = cli("record", "old", "recorded", "--check")
    assert check.status == 1
    assert "scale_test.py" in check.out
    assert "more_test.py" in check.out


@pytest.mark.parametrize(
    ("file", "damage", "words"),
    [
        ("recording.json", lambda data: data[:20], "damaged"),
        ("recording.json", lambda data: data.replace(b'"format": 1', b'"format": 9'), "upgrade"),
        ("tests/scale_test.py.zip", lambda data: data[: len(data) // 2], "damaged"),
    ],
    ids=["cut manifest", "newer", "cut archive"],
)
def test_a_file_that_cannot_be_read_is_an_error(moved, cli, file, damage, words):
    path = moved / "recorded" / file
    path.write_bytes(damage(path.read_bytes()))
    run = cli("verify", "recorded", "new", "scale_test.py", "--device", "cpu")
    assert run.status == 2
    assert file in run.err
    assert words in run.err


def test_conversions_are_tried_against_it(moved, cli):
    run = cli("old", "eager", "--eager", "--verify", "--recording", "recorded")
    assert run.status == 0, run.out + run.err
    assert "a recording of" in run.out
    assert "sess.run(tf.math.log" not in Path("eager/scale_test.py").read_text()


def test_pytest_takes_it_for_the_old_tree(moved):
    shutil.rmtree("old")
    edit("new/scale_test.py", "log(3.0)", "log(4.0)")
    command = ["pytest", "-p", "migrator.verify.plugin", "--migration=recorded,new", "new", "-q"]
    command += ["--rootdir", "."]
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    failed = [line for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert len(failed) == 1, done.stdout + done.stderr
    assert "test_small" in failed[0]
