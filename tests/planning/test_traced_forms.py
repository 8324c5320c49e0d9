"""What a test's body becomes when a part of it has to be traced, or why it stays in a graph."""

import textwrap

import pytest
from driver import migrate

LIBRARY = """\
import tensorflow as tf


def double(x):
    return tf.multiply(x, 2)


def both(x):
    pair = [tf.negative(x), tf.abs(x)]
    return pair


def step(x):
    return tf.group(tf.identity(x))
"""
IN_A_CASE = "class T(tf.test.TestCase):\n    def test_it(self):\n        with self.test_session()"
IN_A_FUNCTION = "def test_it():\n    with tf.Session()"


def cause_and_code(header, body):
    indent = " " * (len(header.splitlines()[-1].partition("with")[0]) + 4)
    text = f"import tensorflow as tf\n\nimport library\n\n\n{header} as sess:\n"
    text += textwrap.indent(body, indent) + "\n"
    result = migrate(text, beside={"library.py": LIBRARY}, eager=True, try_bold=True)
    return result.tests[0].cause, " ".join(result.after.split())


@pytest.mark.parametrize(
    ("body", "written"),
    [
        (
            "y = library.double(1)\nsess.run(y.op)",
            "y = library.double(1) return y self.evaluate(compute_op())",
        ),
        ("y = tf.add(1, 2)\nsess.run(y.op)", "self.evaluate(y)"),
        (
            "y = tf.add(1, 2)\nself.assertEqual('Add', y.op.type)",
            "self.assertEqual('Add', y.op.type) build.get_concrete_function()",
        ),
        (
            "x = 1\nx = library.double(x)\nself.assertEqual(2, x.eval())",
            "def compute_x(): return library.double(x)",
        ),
        (
            "self.assertEqual(4, sess.run(library.double(1) +\n    library.double(1)))",
            "return (library.double(1) + library.double(1))",
        ),
        (
            "with self.assertRaises(ValueError):\n    y = library.double('a')",
            "with self.assertRaises(ValueError): library.double('a')",
        ),
        (
            "try:\n    library.double('a')\nexcept TypeError:\n    pass\nsess.run(tf.add(1, 2))",
            "def build(): try:",
        ),
        (
            "self.assertRaises(TypeError, library.double, 'a')\nsess.run(tf.add(1, 2))",
            "def build(): self.assertRaises(",
        ),
        (
            "x = tf.constant(1)\nself.assertEqual(1, x.eval())\n"
            "self.assertEqual(2, library.double(x).eval())",
            "def compute_double(): x = tf.constant(1) return library.double(x)",
        ),
        (
            "def rank(t):\n    self.assertEqual(0, t.shape.ndims)\n"
            "rank(tf.add(1, 2))\nsess.run(tf.add(1, 2))",
            "def build(): rank(tf.add(1, 2))",
        ),
    ],
)
def test_it_is_written(body, written):
    cause, after = cause_and_code(IN_A_CASE, body)
    assert (cause, written in after) == ("", True), after


@pytest.mark.parametrize(
    ("body", "written"),
    [
        ("assert sess.run(library.double(1)) == 2", "compute_double().numpy() == 2"),
        ("assert sum(sess.run(library.both(1))) == 0", "t.numpy(), compute_both())"),
        ("a, b = sess.run([library.double(1), tf.abs(1)])", "t.numpy(), compute())"),
        ("a, b = sess.run([tf.add(1, 2), tf.abs(1)])", "tf.add(1, 2).numpy(), tf.abs(1).numpy()"),
        ("a = sess.run(tf.split([1, 2], 2))", "map_structure(lambda t: t.numpy(), tf.split("),
        ("a = sess.run(list(map(tf.abs, [1])))", "map_structure(lambda t: t.numpy(), list("),
        ("a = sess.run(tf.abs(1) + tf.split([1], 1))\nassert len(a)", "map_structure("),
    ],
)
def test_without_a_test_case_it_is_read_with_numpy(body, written):
    cause, after = cause_and_code(IN_A_FUNCTION, body)
    assert (cause, written in after) == ("", True), after


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            "x = tf.placeholder(tf.int32)\ny = library.double(x)\nself.assertEqual(2, y.eval())",
            "feed",
        ),
        (
            "y = library.double(1)\nif library.FLAG:\n    y = library.double(y)\n"
            "    self.assertEqual(4, y.eval())\nself.assertEqual(4, y.eval())",
            "immovable",
        ),
        (
            "y = library.double(np.random.rand())\n"
            "for _ in range(2):\n    n = 1\n    y = library.double(y) * n\n    y.eval()",
            "immovable",
        ),
        ("self.assertEqual([[2]], [library.double([n]).eval() for n in [1]])", "immovable"),
    ],
)
def test_it_stays(body, cause):
    assert cause_and_code(IN_A_CASE, body)[0] == cause
