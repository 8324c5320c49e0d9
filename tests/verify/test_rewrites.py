"""A script beside a rewrite that starts from other weights and draws other random numbers."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from driver import migrate

from benchmarks.rewrites.catalog import MODELS, variants
from migrator.verify.check.commands import check_commands
from migrator.verify.model import Part, Verdict
from migrator.verify.run.commands import parse_command

pytestmark = pytest.mark.xdist_group("running")

CASES = Path(__file__).parents[1] / "cases" / "rewrites"


@pytest.fixture
def judge(checker, write, tmp_path, monkeypatch):
    def run(old, new, folder="", **settings):
        write({f"old/{folder}/train.py": old, f"new/{folder}/train.py": new})
        checker.turn_to(checker.old.root, checker.new.root)
        monkeypatch.setattr(checker, "settings", replace(checker.settings, cwd=folder, **settings))
        command = parse_command("train.py", checker.old.root, folder)
        (result,) = check_commands(checker, [command], "cpu", Path(tempfile.mkdtemp(dir=tmp_path)))
        return result

    return run


def sample(name, variant=None):
    old, new = ((CASES / name / file).read_text() for file in ("old.py", "native.py"))
    listed = json.loads((CASES / name / "variants.json").read_text())
    for before, after in (listed["faithful"] | listed["damaged"]).get(variant, ()):
        assert before in new
        new = new.replace(before, after)
    return old, new


@pytest.mark.parametrize("variant", [None, "without tf.function"])
def test_a_right_rewrite_is_equivalent_and_the_verdict_says_how(judge, variant):
    result = judge(*sample("dropout_mlp", variant))
    assert result.verdict is Verdict.EQUIVALENT, result.reason
    assert "4 variables got the original's values" in result.reason
    assert "random numbers replayed" in result.reason


@pytest.mark.parametrize(
    ("variant", "part"),
    [
        ("keep read as rate", Part.RANDOM),
        ("ten times the decay", Part.LAYER),
        ("another initializer", Part.INITIALIZER),
    ],
)
def test_a_wrong_one_is_different_at_its_place(judge, variant, part):
    result = judge(*sample("dropout_mlp", variant))
    assert result.verdict is Verdict.DIFFERENT
    culprit = result.script.lockstep.culprit
    assert culprit.part is part
    assert culprit.old.line
    assert culprit.new.line


def test_reads_are_paired_by_what_they_are_in_a_subfolder(judge):
    assert judge(*sample("two_reads"), "sub").verdict is Verdict.EQUIVALENT
    assert judge(*sample("two_reads", "tests on other data"), "sub").verdict is Verdict.DIFFERENT


def test_a_fused_cell_is_paired_with_that_of_keras(judge):
    faithful = next(each for each in variants("lstm") if not each.place)
    result = judge((MODELS / "lstm" / "old.py").read_text(), faithful.text)
    assert result.verdict is Verdict.EQUIVALENT, result.reason
    assert [pair.layout for pair in result.script.lockstep.pairs].count("lstm") == 3


def test_a_dropout_that_does_nothing_needs_no_partner(judge):
    old = (CASES / "idle_dropout.py").read_text()
    assert judge(old, migrate(old, "train.py").after).verdict is Verdict.EQUIVALENT


TWO_GRAPHS = """\
import tensorflow as tf

for power in (1, 2):
    tf.reset_default_graph()
    a, b = tf.Variable(tf.random_normal([])), tf.Variable(tf.random_normal([]))
    loss = tf.abs(3 * a + b - 10) ** power
    train_op = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(4):
            print(sess.run([loss, train_op])[0])
"""
TWO_MODELS = """\
import keras
import tensorflow as tf

for power in (1, 2):
    a, b = tf.Variable(tf.random.normal([])), tf.Variable(tf.random.normal([]))
    optimizer = keras.optimizers.SGD(0.01)
    for _ in range(4):
        with tf.GradientTape() as tape:
            loss = tf.abs(3 * a + b - 10) ** power
        optimizer.apply(tape.gradient(loss, [a, b]), [a, b])
        print(loss.numpy())
"""


def test_the_variables_of_a_second_graph_are_paired_with_the_second_model(judge):
    result = judge(TWO_GRAPHS, TWO_MODELS)
    assert result.verdict is Verdict.EQUIVALENT, result.reason


@pytest.mark.parametrize(("members", "lacks"), [("a=a, b=b", False), ("a=a", True)])
def test_a_checkpoint_must_hold_each_weight_that_was_saved(judge, members, lacks):
    old = TWO_GRAPHS.replace("(1, 2)", "(2,)") + '        tf.train.Saver().save(sess, "./model")\n'
    new = TWO_MODELS.replace("(1, 2)", "(2,)") + f'tf.train.Checkpoint({members}).save("./model")\n'
    result = judge(old, new)
    assert result.verdict is (Verdict.DIFFERENT if lacks else Verdict.EQUIVALENT), result.reason
    assert ("checkpoint lacks Variable_1" in result.reason) == lacks


PRUNED = """\
import tensorflow as tf

w = tf.Variable(tf.ones([8]))
unread = tf.nn.dropout(w, rate=0.5)
kept = tf.nn.dropout(w, rate=0.5)
loss = tf.reduce_sum(tf.square(kept - tf.range(8.0)))
train_op = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        print(sess.run([loss, train_op])[0])
"""
UNPRUNED = """\
import keras
import tensorflow as tf

w = tf.Variable(tf.ones([8]))
optimizer = keras.optimizers.SGD(0.01)
for _ in range(4):
    with tf.GradientTape() as tape:
        unread = tf.nn.dropout(w, rate=0.5)
        kept = tf.nn.dropout(w, rate=0.5)
        loss = tf.reduce_sum(tf.square(kept - tf.range(8.0)))
    optimizer.apply(tape.gradient(loss, [w]), [w])
    print(loss.numpy())
"""


def test_a_draw_that_the_graph_left_out_needs_no_partner_unless_it_counts(judge):
    result = judge(PRUNED, UNPRUNED)
    assert result.verdict is Verdict.EQUIVALENT, result.reason
    twice = UNPRUNED.replace("kept = tf.nn.dropout(w", "kept = tf.nn.dropout(unread")
    assert judge(PRUNED, twice).verdict is Verdict.DIFFERENT


def test_two_updates_in_one_function_each_get_the_draw_of_their_run(judge):
    faithful = next(each for each in variants("gan") if not each.place)
    result = judge((MODELS / "gan" / "old.py").read_text(), faithful.text)
    assert result.verdict is Verdict.EQUIVALENT, result.reason
