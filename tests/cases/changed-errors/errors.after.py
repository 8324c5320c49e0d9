import numpy as np
import tensorflow as tf


class ErrorsTest(tf.test.TestCase):
    def test_stride(self):
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "strides in the batch and depth"):  # finding
            self.evaluate(self.convolved(strides=[2, 1, 1, 1]))

    def test_items(self):
        weights = tf.Variable([1.0])
        with self.assertRaises(TypeError):  # finding
            [each for each in weights]

    def test_cast(self):
        with self.assertRaises(TypeError):  # finding
            tf.one_hot([0], 2, on_value=np.float32(1), dtype=tf.int32)

    def test_rows(self):
        with self.assertRaisesRegex(ValueError, "dense"):  # finding
            tf.constant([[1], [2, 3]])
