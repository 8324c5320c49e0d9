"""A test that hides a size from the project's code must still hide it once it is converted."""

import pytest

from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.model import Options, Rung

LIBRARY = """\
import tensorflow as tf


def rows(x):
    known = x.shape.as_list()[0]
    return tf.shape(x)[0] if known is None else tf.constant(known)


def total(x):
    return tf.reduce_sum(x)
"""
TEST = """\
import tensorflow as tf

import library


class RowsTest(tf.test.TestCase):
    def test_it(self):
        x = tf.placeholder(tf.int32, {shape})
        found = library.{function}(x)
        with self.test_session() as sess:
            self.assertEqual(2, sess.run(found, {{x: [1, 1]}}))
"""


@pytest.mark.parametrize(
    ("shape", "function", "is_traced"),
    [("[None]", "rows", True), ("[2]", "rows", False), ("[None]", "total", False)],
)
def test_only_a_size_that_is_hidden_and_looked_at_is_traced(shape, function, is_traced):
    project = Project(["library.py"], {"library.py": LIBRARY}.get)
    text = TEST.format(shape=shape, function=function)
    result = migrate_source(text, "rows_test.py", project, Options(eager=True, try_bold=True))
    (test,) = result.tests
    assert test.converted
    assert ("input_signature=[tf.TensorSpec([None], tf.int32)]" in result.after) == is_traced
    assert test.rung is Rung.BOLD or not is_traced
