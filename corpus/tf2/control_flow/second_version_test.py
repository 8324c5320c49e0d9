"""A file that asked 1.15 to behave as TensorFlow 2."""

import tensorflow as tf

tf.compat.v1.enable_v2_behavior()


class SecondVersionTest(tf.test.TestCase):
    def test_dimensions_are_numbers(self):
        self.assertIs(int, type(tf.zeros([2]).shape[0]))

    def test_a_function(self):
        self.assertEqual(0.5, tf.function(tf.math.reciprocal)(tf.constant(2.0)).numpy())
