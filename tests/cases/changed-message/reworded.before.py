import pytest
import tensorflow as tf

SCALAR = r"Structure is a scalar but len\(flat_sequence\) == %d"


class ErrorsTest(tf.test.TestCase):
    def test_from_python(self):
        with self.assertRaisesRegexp(ValueError, SCALAR % 2):  # finding
            tf.nest.pack_sequence_as("a", [1, 2])

    def test_from_a_kernel(self):
        with self.assertRaisesOpError("Error while reading resource variable"):  # finding
            self.evaluate(tf.Variable(1, use_resource=True))

    def test_only_the_signs_changed(self):
        with self.assertRaisesRegex(ValueError, r"axis = -3 not in \[-2, 2\)"):  # finding
            tf.unstack([[1]], axis=-3)


def test_under_pytest():
    with pytest.raises(TypeError, match="flat_sequence must be a sequence"):  # finding
        tf.nest.pack_sequence_as([1, 2], "ab")
