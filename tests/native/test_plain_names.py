"""Plain names in a library that goes on building a graph."""

import json
import re
from pathlib import Path

LIBRARY = """\
import tensorflow as tf
from tensorflow.python.framework import tensor_shape


def counter():
    return tf.Variable([1, 2])


def reset_first(counts):
    return tf.assign(counts[0], 0)


def rank_of(shape):
    return tensor_shape.as_shape(shape).ndims


def framed(image):
    tf.assert_type(image, tf.float32)
    return tf.image.draw_bounding_boxes(image, [[[0.0, 0.0, 1.0, 1.0]]])


def sign(x):
    pairs = [(x < 0, lambda: tf.constant(-1))]
    return tf.case(pairs, default=lambda: tf.constant(1))


def first_of(pairs):
    return tf.case(pairs, default=lambda: tf.constant(0))


def names_in(path):
    return sorted(tf.train.NewCheckpointReader(path).get_variable_to_shape_map())
"""
TESTS = """\
import tensorflow as tf
import library


class LibraryTest(tf.test.TestCase):
    def test_state(self):
        counts = library.counter()
        self.assertEqual("VariableV2", counts.op.type)
        with self.test_session() as sess:
            sess.run(counts.initializer)
            self.assertAllEqual([0, 2], sess.run(library.reset_first(counts)))
            path = tf.train.Saver().save(sess, self.get_temp_dir() + "/model")
        self.assertEqual(["Variable"], library.names_in(path))

    def test_values(self):
        self.assertEqual(2, library.rank_of([None, 3]))
        with self.test_session() as sess:
            self.assertEqual(-1, sess.run(library.sign(tf.constant(-4))))
            only = [(tf.constant(True), lambda: tf.constant(7))]
            self.assertEqual(7, sess.run(library.first_of(only)))
            self.assertAllEqual([[[[1.0]]]], sess.run(library.framed(tf.zeros([1, 1, 1, 1]))))
"""


def test_only_the_name_stays_that_makes_a_test_worse_and_a_finding_says_so(cli, write):
    write({"old/library.py": LIBRARY, "old/library_test.py": TESTS})
    run = cli("old", "new", "--native", "--json", "-")
    assert {test["verdict"] for test in json.loads(run.out)["verify"]["tests"]} == {"equivalent"}
    library = Path("new/library.py").read_text()
    for plain in (
        "counts[0].assign(0)",
        "tf.TensorShape(shape).ndims",
        "tf.debugging.assert_type(image, tf.float32)",
        "tf.image.draw_bounding_boxes(image, [[[0.0, 0.0, 1.0, 1.0]]], colors=None)",
        "tf.case(pairs, default=lambda: tf.constant(1))",
        "tf.train.load_checkpoint(path)",
    ):
        assert plain in library
    assert "tf.compat.v1.case(pairs, default=lambda: tf.constant(0))" in library  # May be a dict.
    assert "tf.compat.v1.Variable([1, 2])" in library
    messages = [each["message"] for each in run.files["library_test.py"]["findings"]]
    kept = "kept `Variable`: with plain names, library_test.py::LibraryTest::test_state was"
    assert sum(message.startswith(kept) for message in messages) == 1


ODD_LIBRARY = """\
import tensorflow as tf

tf.flags.DEFINE_integer("odd_factor", 2, "")


class Node(dict):
    def __getattribute__(self, name):
        return object.__getattribute__(self, name)

    def __getitem__(self, key):
        return dict.__getitem__(self, key)


def of_a_node():
    node = Node(size=1)
    with tf.name_scope(None, "node"):
        return tf.constant(node["size"])


def of_a_flag():
    factor = tf.flags.FLAGS.odd_factor
    with tf.name_scope(None, "flag"):
        return tf.constant(factor)


def of_a_native_method():
    count = len(tf.get_default_graph().get_operations())
    with tf.name_scope(None, "method"):
        return tf.constant(count)


def of_no_evidence():
    with tf.name_scope(None, "none"):
        pass
"""
ODD_TESTS = """\
import tensorflow as tf
import library


class LibraryTest(tf.test.TestCase):
    def test(self):
        library.of_no_evidence()

    def test_node(self):
        self.assertEqual(1, self.evaluate(library.of_a_node()))

    def test_flag(self):
        self.assertEqual(2, self.evaluate(library.of_a_flag()))

    def test_method(self):
        self.assertEqual(0, self.evaluate(library.of_a_native_method()))
"""


def test_code_is_seen_to_run_wherever_an_equivalent_test_runs_it(cli, write):
    write({"old/library.py": ODD_LIBRARY, "old/library_test.py": ODD_TESTS})
    cli("old", "new", "--native", "--max-runs", "1")
    library = Path("new/library.py").read_text()
    assert re.findall(r'tf\.name_scope\("(\w+)"', library) == ["node", "flag", "method"]
    assert 'tf.compat.v1.name_scope(None, "none")' in library
