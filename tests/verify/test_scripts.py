"""Scripts, their checkpoints and notebooks, on both sides."""

import json
import os
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from migrator.verify import verify
from migrator.verify.check.commands import check_commands
from migrator.verify.model import Reason, Settings, Verdict
from migrator.verify.run.commands import parse_command

pytestmark = pytest.mark.xdist_group("running")

HEADER = """\
import os, random, sys, time
import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
"""
MODEL = """\
x = tf.placeholder(tf.float32, [None, 3], name="x")
keep = tf.placeholder(tf.float32, [], name="keep")
w = tf.Variable(tf.random_normal([3, 2]), name="w")
loss = tf.reduce_mean(tf.square(tf.nn.dropout(x @ w, keep) - 1), name="loss")
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
saver = tf.train.Saver()
sess = tf.Session()
sess.run(tf.global_variables_initializer())
def batch():
    return {x: np.random.RandomState().rand(8, 3) + random.Random().random(), keep: 0.75}
"""
TRAIN = MODEL + "for step in range(6):\n    _, value = sess.run([train, loss], batch())\n"
TRAIN_LINE = len((HEADER + TRAIN).splitlines())
SILENT = MODEL + "for step in range(3):\n    sess.run(train, batch())\n"
SAVE = """\
folder = os.path.abspath(f"runs/{time.time_ns()}")
os.makedirs(folder)
saver.save(sess, folder + "/model")
"""
CHAOS = """\
x = tf.Variable(0.3)
step = tf.assign(x, {})
sess = tf.Session()
sess.run(x.initializer)
for _ in range(80):
    value = sess.run(step)
"""


def notebook(*cells):
    code = [{"cell_type": "code", "source": dedent(cell)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *code]})


@pytest.fixture
def run(checker, write, tmp_path, monkeypatch):
    """Takes each file's one text, or its old and its new one."""

    def run_commands(files, *commands, **settings):
        for name, texts in files.items():
            both = (texts, texts) if isinstance(texts, str) else texts
            for side, text in zip(("old", "new"), both, strict=True):
                if text is not None:
                    write({f"{side}/{name}": HEADER + text if name.endswith(".py") else text})
        checker.turn_to(checker.old.root, checker.new.root)
        monkeypatch.setattr(checker, "settings", replace(checker.settings, **settings))
        parsed = [parse_command(text, checker.old.root) for text in commands or files]
        return list(check_commands(checker, parsed, "cpu", tmp_path))

    return run_commands


def changed(text, old, new):
    assert old in text
    return text, text.replace(old, new)


def test_an_unseeded_script_gets_the_same_draws_and_gives_curves(run):
    (result,) = run({"train.py": changed(TRAIN, "[train, loss]", "[loss, train]")})
    assert result.verdict is Verdict.EQUIVALENT
    (curve,) = result.script.curves
    assert (curve.name, curve.line, curve.steps) == ("loss", TRAIN_LINE, (1, 2, 3, 4, 5, 6))
    assert curve.old == curve.new
    assert len(set(curve.old)) == 6


@pytest.mark.parametrize(
    ("old", "new", "step", "words"),
    [
        ("0.75", "0.7", 1, "what is fed differs too: keep (0.75 became 0.7)"),
        ("(0.1)", "(0.1001)", 2, "loss differs"),
        ("batch())", "batch() if step < 3 else {**batch(), keep: 1})", 4, "loss differs"),
        ("range(6)", "range(5)", 6, "is run 5 times, and was 6"),
    ],
    ids=["dropout", "learning rate", "late", "shorter"],
)
def test_a_change_is_found_at_its_step(run, old, new, step, words):
    (result,) = run({"train.py": changed(TRAIN, old, new)})
    assert result.verdict is Verdict.DIFFERENT
    assert f"at step {step} of train.py:{TRAIN_LINE}" in result.reason
    assert words in result.reason
    parting = result.script.parting
    assert (parting.step, parting.cause) == (step, Reason.CHANGE)
    assert result.script.curves[0].parts_at == step


def test_rounding_that_grows_is_told_from_a_change(run):
    logistic = CHAOS.format("3.9 * x * (1 - x)")
    files = {
        "rounded.py": (logistic, CHAOS.format("3.9 * (x - x * x)")),
        "changed.py": (logistic, CHAOS.format("3.901 * x * (1 - x)")),
    }
    rounded, other = run(files)
    assert rounded.verdict is Verdict.EQUIVALENT
    assert "got the original's values, at the start and after each update" in rounded.reason
    assert (other.verdict, other.script.parting.step) == (Verdict.DIFFERENT, 1)


def test_max_runs_stops_a_script_that_catches_everything(run):
    endless = MODEL + "while True:\n  try: sess.run([train, loss], batch())\n  except: pass\n"
    (result,) = run({"a.py": endless}, max_runs=4)
    assert result.verdict is Verdict.EQUIVALENT
    assert (result.script.stopped, result.script.old_runs, result.script.new_runs) == (True, 4, 4)


def test_random_numbers_are_replayed_and_the_clock_cannot_be(run):
    clock, draws = run(
        {
            "clock.py": "np.random.seed(time.time_ns() % 2**32)\n"
            + TRAIN.replace("RandomState().", ""),
            "draws.py": (TRAIN, "tf.random_normal([])\n" + TRAIN),
        }
    )
    assert (clock.verdict, draws.verdict) == (Verdict.INCONCLUSIVE, Verdict.EQUIVALENT)
    assert "the seed at clock.py:5 changes" in clock.reason
    assert "random numbers replayed" in draws.reason


def test_a_script_that_fetches_only_its_training_op(run):
    saved, unsaved, renamed, lost = run(
        {
            "saved.py": changed(SILENT + SAVE, "(0.1)", "(0.11)"),
            "unsaved.py": changed(SILENT, "(0.1)", "(0.11)"),
            "renamed.py": changed(SILENT + SAVE, '"w"', '"kernel"'),
            "lost.py": (SILENT + SAVE, SILENT),
        }
    )
    assert {each.verdict for each in (saved, unsaved, renamed, lost)} == {Verdict.DIFFERENT}
    assert saved.reason.startswith("in the checkpoint runs/")
    assert saved.script.checkpoints[0].difference.startswith("w: ")
    assert "the variable w differs" in unsaved.reason
    assert "w is gone, and kernel is new" in renamed.reason
    assert "Key kernel not found" in renamed.script.restores[0].difference
    assert "only the original writes the checkpoint" in lost.reason


def test_a_later_command_restores_what_the_original_wrote(run):
    restore = "saver.restore(sess, tf.train.latest_checkpoint(sys.argv[1]))\n"
    evaluate = MODEL + restore + "print(sess.run(loss, batch()))\n"
    files = {
        "train.py": changed(TRAIN + SAVE, "(0.1)", "(0.2)"),
        "tools/evaluate.py": evaluate,
        "forgetful.py": changed(evaluate, restore, ""),
    }
    early, train, same, forgetful = run(
        files,
        "forgetful.py {checkpoint}",
        "train.py",
        "-m tools.evaluate {checkpoint_dir}",
        "forgetful.py {checkpoint_dir}",
    )
    assert "no original before this command wrote a checkpoint" in early.reason
    assert (train.verdict, forgetful.verdict) == (Verdict.DIFFERENT, Verdict.DIFFERENT)
    assert (train.script.restores[0].computed, train.script.restores[0].difference) == (1, "")
    assert same.verdict is Verdict.EQUIVALENT, same.detail or same.reason
    assert same.script.restores[0].path == train.script.checkpoints[0].old_path


def test_the_signature_of_a_saved_model_counts(run):
    export = MODEL + "tf.saved_model.simple_save(sess, 'model', {'x': x}, {'cost': loss})\n"
    (result,) = run({"export.py": changed(export, "'cost'", "'loss'")})
    assert result.verdict is Verdict.DIFFERENT
    assert "in the SavedModel model, the signature serving_default" in result.reason


def test_runs_that_a_framework_makes_are_steps(run):
    monitored = MODEL + dedent("""
        step = tf.assign_add(tf.train.get_or_create_global_step(), 1)
        with tf.train.MonitoredTrainingSession(checkpoint_dir="out") as monitored:
            for _ in range(3):
                monitored.run([train, loss], batch())
    """)
    keras = dedent("""
        model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=[3])])
        model.compile(tf.train.GradientDescentOptimizer(0.1), "mse")
        model.fit(np.random.rand(8, 3), np.random.rand(8), batch_size=2, verbose=0)
    """)
    keras = "os.environ['TF_USE_LEGACY_KERAS'] = '1'\n" + keras
    same, damaged = run({"monitored.py": monitored, "fit.py": changed(keras, "(0.1)", "(0.2)")})
    assert (same.verdict, same.script.old_runs) == (Verdict.EQUIVALENT, 3)
    assert (damaged.verdict, damaged.script.parting.step) == (Verdict.DIFFERENT, 2)


def test_a_keras_model_that_now_trains_eagerly_gets_the_same_draws(run, write):
    fit = dedent("""
        layers = keras.layers
        model = keras.Sequential([layers.Dense(4, input_shape=[3]), layers.Dropout(0.2)])
        model.add(layers.Dense(1))
        model.compile("sgd", "mse")
        model.fit(np.random.rand(8, 3), np.random.rand(8), batch_size=2, epochs=2, verbose=0)
        model.predict(np.ones([1, 3]))
    """)
    eager = "import numpy as np\nimport tf_keras as keras\n" + fit
    write({"new/same.py": eager, "new/other.py": eager.replace("0.2", "0.3")})
    graph = "keras = tf.keras\n" + fit
    same, other = run({"same.py": (graph, None), "other.py": (graph, None)})
    assert (same.verdict, same.new_mode) == (Verdict.EQUIVALENT, "eager")
    assert [len(curve.steps) for curve in same.script.curves] == [2]
    assert (other.verdict, other.script.parting.step) == (Verdict.DIFFERENT, 1)


def test_a_script_that_was_made_eager(run, write):
    graph = "x = tf.Variable(1.0)\nsess = tf.Session()\nsess.run(x.initializer)\n"
    graph += "for _ in range(3): print(sess.run(tf.assign(x, x * 2)))\n"
    eager = "import tensorflow as tf\nx = tf.Variable(1.0)\n"
    eager += "for _ in range(3): print(x.assign(x * {}).numpy())\n"
    write({"new/same.py": eager.format(2), "new/other.py": eager.format(3)})
    same, other = run({"same.py": (graph, None), "other.py": (graph, None)})
    assert (same.verdict, same.new_mode) == (Verdict.EQUIVALENT, "eager")
    assert other.verdict is Verdict.DIFFERENT


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_bad_end_costs_one_verdict_and_leaves_the_trees_alone(run):
    vandal = "open('litter', 'w').close()\nos.remove('fine.py')\n"
    files = {
        "crashes.py": ("", vandal + "os.abort()\n"),
        "asks.py": vandal + "input()\n",
        "exits.py": ("sys.exit(0)\n", vandal + "os._exit(3)\n"),
        "gone.py": ("", None),
        "idle.py": "",
        "fine.py": TRAIN,
    }
    run({**files, "hangs.py": ("", vandal + "time.sleep(600)\n")}, "idle.py")
    before = snapshot()
    results = run({}, *files) + run({}, "hangs.py", timeout=3)
    assert [str(result.verdict) for result in results] == [
        *("crashed", "baseline-failed", "different", "missing", "inconclusive", "equivalent"),
        "timeout",
    ]
    assert "EOFError" in results[1].reason
    assert "exits with status 3" in results[2].reason
    assert snapshot() == before


def test_no_shell_sees_a_command_and_no_argument_leads_into_a_tree(run, workspace):
    words = ["*", "$HOME", ";", "touch", "x", ">", "`id`", "two words", "--out=./log"]
    script = f"assert sys.argv[1:] == {words!r}, sys.argv\nopen('log', 'w').close()\n" + TRAIN
    command = f"python a.py * $HOME ; touch x > `id` 'two words' --out={workspace}/old/log"
    assert run({"a.py": script}, command)[0].verdict is Verdict.EQUIVALENT
    assert sorted(map(str, snapshot())) == ["new/a.py", "old/a.py"]


def test_a_notebook_gets_its_verdict_with_the_cell(run):
    cells = [HEADER + "%matplotlib inline\n%env SIZE=3", "%%time\n" + TRAIN, "%time sess.run(w)"]
    failing = [*cells, "size = int(os.environ['SIZE'])\nassert size == 3"]
    damaged, fails, hangs, unknown = run(
        {
            "damaged.ipynb": changed(notebook(*cells), "run(w)", "run(-w)"),
            "fails.ipynb": changed(notebook(*failing), "== 3", "== 4"),
            "hangs.ipynb": (notebook("1", "2"), notebook("import time", "time.sleep(600)")),
            "unknown.ipynb": notebook(*cells, "%store -r"),
        },
        timeout=6,
    )
    assert (damaged.verdict, damaged.script.cell) == (Verdict.DIFFERENT, 4)
    assert "cell 4, line 1" in damaged.reason
    assert (damaged.divergence.new.cell, damaged.divergence.new.source) == (4, "sess.run(-w)")
    assert (fails.verdict, fails.script.cell) == (Verdict.DIFFERENT, 5)
    assert (hangs.verdict, hangs.script.cell) == (Verdict.TIMEOUT, 3)
    assert (unknown.verdict, unknown.script.not_run) == (Verdict.INCONCLUSIVE, ("%store -r",))


def test_shell_lines_run_only_when_asked_for(run, tmp_path):
    marks = [tmp_path / name for name in ("line", "cell")]
    cells = (
        f"{HEADER}mark = {str(marks[0])!r}\nif mark:\n    !touch \\\n {{mark}}",
        f"%%bash\ntouch {marks[1]}",
        "said = !echo 7\ntf.Session().run(tf.constant(said or ['7']))",
    )
    (result,) = run({"a.ipynb": notebook(*cells)})
    assert result.verdict is Verdict.EQUIVALENT
    assert result.script.not_run == ("!touch", "%%bash", "!echo 7")
    assert not any(mark.exists() for mark in marks)
    (result,) = run({}, "a.ipynb", shell_lines=True)
    assert (result.verdict, result.script.not_run) == (Verdict.EQUIVALENT, ())
    assert all(mark.exists() for mark in marks)


def test_a_name_that_the_embedded_baseline_lacks(run, check):
    (script,) = run({"a.py": "import tensorflow.contrib.kfac\n"})
    tests = check("""
        def test_contrib():
            tf.contrib.rnn.GridLSTMCell
        def test_private():
            from tensorflow.python.ops.array_ops import no_longer_there
        def test_plain():
            os.no_such_name
    """)
    assert "this script needs real TensorFlow 1.15" in script.reason
    advised = {name for name, test in tests.items() if "-m migrator baseline" in test.reason}
    assert advised == {"test_contrib", "test_private"}


@pytest.mark.skipif("MIGRATOR_BASELINE_PYTHON" not in os.environ, reason="needs TensorFlow 1.15")
def test_the_order_of_a_set_is_not_a_change(write):
    script = HEADER + "print(tf.Session().run(tf.constant(list({}))))\n"
    sets = {"a.py": "set('abcd') | set('efgh')", "b.py": "{each for each in 'abcdefgh'}"}
    write({f"{side}/{n}": script.format(s) for n, s in sets.items() for side in ("old", "new")})
    baseline = Path(os.environ["MIGRATOR_BASELINE_PYTHON"])
    settings = Settings(("cpu",), baseline, commands=tuple(sets))
    called, written = verify(Path("old"), Path("new"), settings).tests
    assert (called.verdict, written.verdict) == (Verdict.EQUIVALENT, Verdict.INCONCLUSIVE)
    assert "sort the set" in written.reason


def test_a_script_that_restores_what_its_original_has_just_saved_shows_nothing(run, workspace):
    path = str(workspace / "shared" / "model")
    source = f"""\
w = tf.Variable(1.0, name="w")
saver, sess = tf.train.Saver(), tf.Session()
sess.run(w.initializer)
sess.run(w.assign(3.0).op)
if os.path.exists({path!r} + ".index"):
    saver.restore(sess, {path!r})
value = sess.run(w)
saver.save(sess, {path!r})
"""
    (result,) = run({"a.py": (source, source.replace("3.0", "4.0"))})
    assert (result.verdict, "just saved" in result.reason) == (Verdict.INCONCLUSIVE, True)
