"""A test that runs in both modes is left as it is, and is neither converted nor held back."""

import json
from functools import partial

import pytest
from driver import migrate

MODES = """\
import tensorflow as tf
from tensorflow.python.eager import context
from tensorflow.python.framework import test_util


def wrapped(test):
    return test_util.run_in_graph_and_eager_modes(use_gpu=False)(test)


def by_hand(test):
    def twice(self):
        test(self)
        with context.eager_mode():
            test(self)

    return twice


def once(test):
    return test
"""
TEST = """\
import tensorflow as tf
from tensorflow.python.framework import combinations, test_util

import modes

both = test_util.run_in_graph_and_eager_modes()


{on_class}
class SumTest(tf.test.TestCase):
    {on_test}
    def test_sum(self):
        {body}


{on_heir}
class HeirTest(SumTest):
    pass
"""
BODIES = {
    "plain": "self.assertEqual(3, self.evaluate(tf.add(1, 2)))",
    "pinned": "self.assertEqual([], tf.Variable(1).shape)",
}
PLACES = [
    ("on_test", "test_util.run_in_graph_and_eager_modes"),
    ("on_test", "test_util.run_in_graph_and_eager_modes(use_gpu=False)"),
    ("on_test", "tf.contrib.eager.run_test_in_graph_and_eager_modes()"),
    ("on_test", "test_util.also_run_as_tf_function"),
    ("on_test", 'combinations.generate(combinations.combine(mode=["graph", "eager"]))'),
    ("on_test", "both"),
    ("on_test", "modes.wrapped"),
    ("on_test", "modes.by_hand"),
    ("on_class", "test_util.run_all_in_graph_and_eager_modes"),
    ("on_heir", "test_util.run_all_in_graph_and_eager_modes"),
]


def text_with(place, decorator, body):
    blank = {"on_class": "", "on_test": "", "on_heir": ""}
    return TEST.format(body=BODIES[body], **blank | {place: f"@{decorator}"})


migrated = partial(migrate, path="sum_test.py", beside={"modes.py": MODES}, written_for="tf1")


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(("place", "decorator"), PLACES)
def test_it_gets_the_default_migration(place, decorator, body):
    text = text_with(place, decorator, body)
    result = migrated(text, eager=True, try_bold=True)
    assert result.after == migrated(text).after
    (test,) = result.tests
    assert (test.both_modes, test.converted, test.cause, test.refusal) == (True, False, "", "")


def test_another_decorator_is_no_second_pass():
    (test,) = migrated(text_with("on_test", "modes.once", "plain")).tests
    assert not test.both_modes


def test_reports_count_it_apart(cli, tmp_path):
    path, report = tmp_path / "sum_test.py", tmp_path / "report.json"
    path.write_text(text_with(*PLACES[0], "pinned").replace("import modes\n", ""))
    done = cli(path, tmp_path / "new_test.py", "--eager", "--from", "tf1", "--json", report)
    assert "0 eager, 0 graph, 1 in both modes" in done.out
    document = json.loads(report.read_text())
    assert (document["causes"], document["held_back"]) == ([], [])
    assert document["files"][0]["tests"][0]["both_modes"]


@pytest.mark.parametrize(
    ("expression", "is_pinned"),
    [
        ("x == x", True),
        ("x in [1, 2]", True),
        ("{x: 1}", True),
        ("{each: 1 for each in [x]}", True),
        ("[x].index(x)", True),
        ("set([x[0]])", True),
        ("x.dtype == tf.int32", False),
        ("x.name in ['a', None]", False),
        ("len(x.shape) == 1", False),
        ("self.evaluate(x) == 1", False),
    ],
)
def test_it_is_pinned_if_it_may_compare_or_hash_a_tensor(expression, is_pinned):
    body = f"x = tf.ones([1], tf.int32); self.assertIsNotNone({expression})"
    text = text_with(*PLACES[0], "plain").replace(BODIES["plain"], body)
    assert ("_tf1_graph_mode" in migrated(text).after) is is_pinned
