"""A helper's `.value` counts as a graph's only where it may be an unseen `Dimension`."""

import pytest
from driver import migrate

LIBRARY = """\
import tensorflow as tf


def scaled(x, size):
    return tf.log(x) * {}
"""
TEST = """\
import tensorflow as tf

from library import scaled


class ScaledTest(tf.test.TestCase):
    def test_scaled(self):
        self.assertAllClose([0.0], scaled(tf.ones([1]), None))
"""


@pytest.mark.parametrize(
    ("size", "is_a_size"),
    [
        ("x.shape[0].value", True),
        ("x.shape.dims[0].value", True),
        ("size.dims[0].value", False),
        ("size.value", False),
    ],
)
def test_which_sizes_are_seen_through(size, is_a_size):
    files = {"library.py": LIBRARY.format(size), "scaled_test.py": TEST}
    result = migrate(TEST, "scaled_test.py", files, written_for="tf1")
    assert [test.cause == "tensor-internals" for test in result.tests] == [not is_a_size]
