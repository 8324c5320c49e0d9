"""Bold conversions with the real codemod and checker, as a second step after the default level."""

import json
from pathlib import Path

LIBRARY = """\
import tensorflow as tf

BIG = False
OPS = {"negative": tf.negative, "draw": tf.random_uniform}
"""
SUITE = """\
import tensorflow as tf

import library


class OpsTest(tf.test.TestCase):
    def test_branch(self):
        with self.test_session():
            y = library.OPS["negative"](tf.constant(2))
            self.assertEqual(-2, y.eval())
            if library.BIG:
                self.assertEqual(-2, y.eval())

    def test_draws(self):
        with self.test_session():
            y = library.OPS["draw"]([3])
            self.assertAllLess(y.eval(), 1)

    def test_alike_by_chance(self):
        with self.test_session():
            y = {"draw": tf.random_uniform}["draw"]([]) < 0.5
            self.assertIn(y.eval(), (True, False))
            self.assertIn(y.eval(), (True, False))
"""


def test_evidence_is_stored_and_goes_stale(cli, write):
    write({"src/library.py": LIBRARY, "src/ops_test.py": SUITE})
    cli("src", "pinned")
    run = cli("pinned", "dst", "--eager", "--verify", "--json=-")
    record = json.loads(Path("dst/.migrator.json").read_text())
    causes = {each["test"].rpartition("::")[2]: each.get("cause") for each in record["held_back"]}
    assert (run.status, causes["test_branch"]) == (0, "unrun-code")
    assert causes["test_alike_by_chance"] == "other-seed"
    assert "embedded" not in json.loads(run.stdout)["verify"]["baseline"]
    assert "ops_test.py::OpsTest::test_draws" in [each["test"] for each in record["bold"]]
    assert cli("pinned", "dst", "--eager", "--check").status == 0

    write({"pinned/library.py": Path("pinned/library.py").read_text().replace("False", "0")})
    tests = cli("pinned", "dst", "--eager", "--json=-").files["ops_test.py"]["tests"]
    assert (tests[1]["rung"], tests[1]["cause"]) == ("default", "stale-evidence")


NIGHTLY = """\
import os

import tensorflow as tf


def shuffled():
    return tf.data.Dataset.range(2).shuffle(2)


class FiniteTest(tf.test.TestCase):
    def _check(self, value, slow=False):
        if slow and not os.environ.get("NO_SUCH_SETTING"):
            return
        with self.test_session():
            self.assertEqual(value, tf.check_numerics(value, "not finite").eval())

    def test_quick(self):
        self._check(1.0)

    def test_nightly(self):
        self.assertEqual(1, len([2.0]))
        self._check(2.0, slow=True)

    def test_mapped(self):
        def double(n):
            return tf.multiply(n, 2)

        items = tf.data.Dataset.range(1, 3).map(double).map(lambda n: tf.negative(n)).prefetch(1)
        self.assertEqual(-2, self.evaluate(items.make_one_shot_iterator().get_next()))
""" + "".join(
    f"""
    def test_order_{name}_{first}(self):
        with self.test_session() as sess:
            first = sess.run({code})
        self.assertTrue(first == {first})
"""
    for first in (0, 1)
    for name, code in [
        ("of_an_op", "tf.random_shuffle([0, 1])[0]"),
        ("of_a_dataset", "shuffled().make_one_shot_iterator().get_next()"),
    ]
)


def test_what_one_run_cannot_show_is_not_kept(cli, write):
    write({"src/finite_test.py": NIGHTLY})
    tests = cli("src", "dst", "--eager", "--verify", "--json=-").files["finite_test.py"]["tests"]
    converted = {test["name"].partition("::")[2] for test in tests if test["converted"]}
    assert converted == {"test_quick", "test_mapped"}
    record = json.loads(Path("dst/.migrator.json").read_text())
    causes = {each["test"].rpartition("::")[2]: each.get("cause") for each in record["held_back"]}
    assert causes["test_nightly"] == "unrun-code"
