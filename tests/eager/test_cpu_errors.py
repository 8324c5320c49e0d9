"""A test that needs the CPU's index checks keeps them, in one step or in two."""

import pytest

TEST = """\
import tensorflow as tf


class GatherTest(tf.test.TestCase):
    def test_out_of_range(self):
        with self.test_session({}):
            with self.assertRaises(tf.errors.InvalidArgumentError):
                tf.gather([1, 2], [5]).eval()
"""


@pytest.mark.parametrize(
    ("arguments", "on_cpu"), [("", True), ("use_gpu=False", True), ("use_gpu=True", False)]
)
def test_converted_test_stays_on_the_cpu(cli, arguments, on_cpu):
    original = TEST.format(arguments).encode()
    pinned = cli("-", stdin=original).stdout
    for text in (original, pinned):
        converted = cli("-", "--eager", stdin=text).out
        assert "_session" not in converted
        assert converted.count('self.enter_context(tf.device("CPU"))') == on_cpu
