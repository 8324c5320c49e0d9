"""A base class of tests, whose helpers are in another file than the tests."""
import numpy as np
import tensorflow as tf


class Case(tf.test.TestCase):
    def assert_gives(self, function, inputs, expected):
        expected = tf.convert_to_tensor(expected)
        self.assertAllClose(expected, function(*[np.array(each) for each in inputs]))

    def assert_gives_for_tensors(self, function, inputs, expected):
        tensors = [tf.constant(each) for each in inputs]
        self.assertAllClose(expected, function(*tensors))

    def assert_gives_with_its_shape(self, function, inputs, expected):
        result = function(*inputs)
        self.assertEqual(list(np.shape(expected)), list(result.shape))
        self.assertAllClose(expected, result)
