"""A test that needs the CPU's index checks keeps them, in one step or in two."""

import pytest
from driver import migrate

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
        assert converted.lower().count('tf.device("cpu")') + converted.count("/cpu:0") == on_cpu


LISTED = """\
import tensorflow as tf


class SegmentTest(tf.test.TestCase):
    def test_unsorted_ids(self):
        with self.test_session():
            for reduce in [tf.segment_sum, tf.segment_max]:
                with self.assertRaises(tf.errors.InvalidArgumentError):
                    reduce([1, 2], [1, 0]).eval()
"""


def test_ops_that_are_listed_before_they_are_called_count():
    converted = migrate(LISTED, "example.py", eager=True, try_bold=True, written_for="tf1").after
    assert "_session" not in converted
    assert 'self.enter_context(tf.device("CPU"))' in converted


def test_a_device_scope_that_stays_needs_no_second_one(cli):
    text = TEST.format("use_gpu=False").replace("test_out_of_range", "test_out_of_range_on_cpu")
    converted = cli("-", "--eager", stdin=text.encode()).out
    assert "_session" not in converted
    assert converted.count("tf.device(") == 1
