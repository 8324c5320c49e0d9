"""`--native` and `migrator checkpoint`, as a user runs them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[2] / "corpus/native"
LINE = (CORPUS / "tf1/line.py").read_text()
UNREACHED = (
    LINE
    + """
    if error > 100:
        print(sess.run(slope * 2, {x: inputs}))
"""
)
LIBRARY = """\
import tensorflow as tf
from tensorflow.python.framework import dtypes

if tf.__version__.startswith("1."):
    nest = tf.contrib.framework.nest
else:
    nest = tf.nest
tf.app.flags.DEFINE_integer(flag_name="library_size", default_value=1, docstring="")


def total(x):
    return tf.count_nonzero(tf.div(x, 2))


def noise():
    return tf.zeros_initializer()([2])


def positive(x):
    return tf.where(x > 0, x, 0 * x)


def counter():
    with tf.variable_scope("counting"):
        return tf.Variable([3], dtype=dtypes.int32, name="count")


def kept_apart():
    with tf.variable_scope("dense"):
        return tf.Variable(1, collections=[tf.GraphKeys.LOCAL_VARIABLES])


def through(layer, x):
    with tf.variable_scope("open"):
        return layer(x)


def others(x):
    if x is None:
        tf.logging.warning("nothing")
    tf.logging.info("something")
    return nest.flatten(tf.setdiff1d(tf.range(4), x))[0]
"""
TESTS = """\
import tensorflow as tf
from tensorflow.python.framework import test_util
import library


class LibraryTest(tf.test.TestCase):
    def test_both(self):
        with self.test_session() as sess:
            self.assertEqual(1, sess.run(library.total(tf.constant([1, 4]))))
            self.assertAllEqual([0, 0], sess.run(library.noise()))

    def test_state(self):
        count, apart = library.counter(), library.kept_apart()
        self.assertEqual(["counting/count:0"], [each.name for each in tf.global_variables()])
        with self.test_session() as sess, tf.test.mock.patch.object(tf.logging, "warning") as told:
            sess.run([count.initializer, apart.initializer])
            self.assertAllEqual([0, 1, 2], sess.run(library.others(library.through(abs, count))))
        told.assert_not_called()

    @test_util.run_in_graph_and_eager_modes
    def test_with_a_variable(self):
        weights = tf.get_variable("weights", initializer=[[-1.0, 2.0]])
        self.evaluate(tf.global_variables_initializer())
        self.assertAllEqual([[0, 2]], self.evaluate(library.positive(weights)))
"""
RESUMING = """\
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable(tf.ones([x.get_shape().as_list()[1], 1]))
total = tf.Variable([0.5])
for power in (1, 2):
    total = total + tf.matmul(x**power, w)
loss = tf.reduce_mean(tf.square(total))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    state = tf.train.get_checkpoint_state("run")
    if state:
        saver.restore(sess, state.model_checkpoint_path)
    for step in range(5):
        print(sess.run([loss, train], {x: np.eye(2) / 2})[0])
    saver.save(sess, "run/model")
"""


def printed(python, script, folder):
    own = {k: v for k, v in os.environ.items() if k != "TF2_BEHAVIOR"}  # Importing 2.x sets it.
    done = subprocess.run([python, script], cwd=folder, env=own, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_script_as_windows_saves_it_is_rewritten_in_place_once(cli, write):
    write({"line.py": b"\xef\xbb\xbf" + LINE.replace("\n", "\r\n").encode()})
    run = cli(".", "--in-place", "--native", "--run", "line.py")
    assert run.status == 0, run.out + run.err
    native = b"\xef\xbb\xbf" + (CORPUS / "tf2/line.py").read_bytes().replace(b"\n", b"\r\n")
    assert Path("line.py").read_bytes() == native
    assert cli(".", "--check").status == 0


def test_a_migrated_tree_is_its_own_baseline(cli, write):
    write({"old/line.py": LINE})
    assert cli("old", "pinned").status == 0
    run = cli("pinned", "new", "--native", "--run", "line.py")
    assert run.status == 0, run.out + run.err
    assert Path("new/line.py").read_text() == (CORPUS / "tf2/line.py").read_text()


def test_a_recording_answers_for_the_original(cli, write):
    write({"old/line.py": LINE})
    assert cli("record", "old", "recorded", "--run", "line.py").status == 0
    run = cli("old", "new", "--native", "--run", "line.py", "--recording", "recorded")
    assert run.status == 0, run.out + run.err
    assert Path("new/line.py").read_text() == (CORPUS / "tf2/line.py").read_text()


def test_code_that_no_run_reached_keeps_its_session_and_says_so(cli, write):
    write({"old/line.py": UNREACHED})
    run = cli("old", "new", "--native", "--run", "line.py", "--json", "-")
    assert run.status == 1
    (finding,) = run.files["line.py"]["findings"]
    assert finding["line"] == UNREACHED.count("\n")
    assert "no run reached it" in finding["message"]
    assert "Session" in Path("new/line.py").read_text()


def test_all_that_no_run_reached_is_named_at_once(cli, write):
    spare = "\n\ndef keep(sess):\n    saver = tf.train.Saver()\n    saver.save(sess, 'model')\n"
    write({"old/line.py": UNREACHED + spare})
    run = cli("old", "new", "--native", "--run", "line.py", "--json", "-")
    branch, function = run.files["line.py"]["findings"]
    assert "it runs only if `error > 100`" in branch["message"]
    assert "nothing called keep" in function["message"]


def test_a_fallback_for_an_older_tensorflow_goes_with_its_finding(cli, write):
    fallback = "try:\n    a = tf.stack([1])\nexcept AttributeError:\n    a = tf.pack([1])\n"
    write({"old/line.py": LINE.replace("with tf.Session", fallback + "with tf.Session")})
    run = cli("old", "new", "--native", "--run", "line.py")
    assert run.status == 0, run.out
    assert "tf.pack" not in Path("new/line.py").read_text() + Path("new/.migrator.json").read_text()


def test_a_library_under_tests_loses_old_names(cli, write):
    write({"old/library.py": LIBRARY, "old/library_test.py": TESTS})
    before = cli("old", "pinned", "--json", "-").files["library.py"]["left"]
    run = cli("old", "new", "--native", "--json", "-")
    assert {test["verdict"] for test in json.loads(run.out)["verify"]["tests"]} == {"equivalent"}
    assert sum(run.files["library.py"]["left"].values()) < sum(before.values())
    library = Path("new/library.py").read_text()
    assert "return tf.where(" in library
    assert "\nnest = tf.nest\n" in library
    assert '\nflags.DEFINE_integer(name="library_size", default=1, help="")' in library
    assert "tf.raw_ops.ListDiff(x=tf.range(4), y=x)" in library
    assert 'with tf.name_scope("counting"):\n        return tf.Variable(' in library
    assert "dtype=tf.int32" in library
    assert "tf.get_logger().info(" in library
    # These would act otherwise, whatever the test has passed.
    assert "return tf.compat.v1.Variable(" in library
    assert 'tf.compat.v1.variable_scope("open")' in library
    assert 'tf.compat.v1.variable_scope("dense")' in library
    assert "tf.compat.v1.logging.warning(" in library


@pytest.mark.skipif(not os.environ.get("MIGRATOR_BASELINE_PYTHON"), reason="needs TensorFlow 1.15")
def test_training_goes_on_from_a_converted_checkpoint_with_the_same_losses(cli, workspace):
    old, new = (shutil.copytree(CORPUS / side, workspace / side) for side in ("tf1", "tf2"))
    baseline = os.environ["MIGRATOR_BASELINE_PYTHON"]
    printed(baseline, "tagger/train.py", old)
    run = cli("checkpoint", old / "run", f"{new}/run/")
    assert run.status == 0, run.err
    assert "is there already" in cli("checkpoint", old / "run", new / "run").err
    before, after = (
        [float(line) for line in printed(python, "tagger/train.py", tree).split()]
        for python, tree in ((baseline, old), (sys.executable, new))
    )
    assert len(before) == 22
    assert after == pytest.approx(before, rel=1e-3)


def test_a_checkpoint_needs_the_map_that_the_rewrite_made(cli):
    run = cli("checkpoint", "run/model-1", "out/")
    assert run.status == 2
    assert "--tree" in run.err


def test_two_training_steps_name_their_locals_alike(cli, write):
    write({"old/line.py": LINE + "\ntf.reset_default_graph()\n" + LINE[LINE.index("\nx = ") :]})
    run = cli("old", "new", "--native", "--run", "line.py")
    assert run.status == 0, run.out
    assert Path("new/line.py").read_text().count("optimizer.apply(gradients, variables)") == 1
    assert Path("new/line.py").read_text().count(".apply(gradients, variables)") == 2


def test_a_command_finds_the_data_that_git_ignores(cli, write):
    reading = LINE.replace("3 * inputs", 'np.loadtxt("data/slope.txt") * inputs')
    write({"old/line.py": reading, "old/.gitignore": "data\n", "old/data/slope.txt": "3\n"})
    run = cli("old", "new", "--native", "--run", "line.py")
    assert run.status == 0, run.out
    assert "GradientTape" in Path("new/line.py").read_text()
    assert not Path("new/data").exists()


def test_a_script_that_is_given_twice_is_checked_as_it_resumes(cli, write):
    write({"old/train.py": RESUMING})
    run = cli("old", "new", "--native", "--run", "train.py", "--run", "train.py", "--json", "-")
    verdicts = {test["id"]: test["verdict"] for test in json.loads(run.out)["verify"]["tests"]}
    assert verdicts == {"train.py": "equivalent", "train.py (run 2)": "equivalent"}
    native = Path("new/train.py").read_text()
    assert "restore(saver, state.model_checkpoint_path)" in native
    assert "tf.ones([x_spec.shape.as_list()[1], 1])" in native


def test_a_subclass_that_nothing_made_keeps_objects_from_being_connected(cli, workspace):
    old = shutil.copytree(CORPUS / "tf1/smoother", workspace / "old")
    with open(old / "parts.py", "a") as parts:
        parts.write(
            "\n\nclass Spare(Mixing):\n    def size(self):\n        return len(self.edges)\n"
        )
    run = cli("old", "new", "--native", "--run", "fit.py", "--run", "fit.py", "--json", "-")
    (finding,) = run.files["parts.py"]["findings"]
    assert "nothing made a Spare" in finding["message"]
    assert "Session" in Path("new/fit.py").read_text()
