"""Tests that pin what TensorFlow 2 does in another way."""

import tensorflow as tf


class ExpectationsTest(tf.test.TestCase):
    def test_a_variable_is_no_sequence(self):
        with self.assertRaisesRegex(TypeError, "not iterable"):
            for _ in tf.Variable([3.0, 4.0]):
                pass

    def test_a_string_is_no_sequence(self):
        with self.assertRaisesRegex(TypeError, "flat_sequence must be a sequence"):
            tf.nest.pack_sequence_as([0, 0, 0], "abc")

    def test_the_first_roll(self):
        roll = tf.random_uniform([3], maxval=6, dtype=tf.int32)
        self.assertAllEqual([5, 1, 2], self.evaluate(roll))
