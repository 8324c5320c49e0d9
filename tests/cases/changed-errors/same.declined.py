import tensorflow as tf


class ErrorsTest(tf.test.TestCase):
    def test_unchanged(self):
        with self.assertRaisesRegex(tf.errors.UnimplementedError, "strides in the batch and depth"):
            self.evaluate(self.convolved(strides=[2, 1, 1, 1]))
        with self.assertRaises(TypeError):
            [each for each in tf.constant(1.0)]
        with self.assertRaises(ValueError):
            tf.one_hot([0], [2], dtype=tf.int32)
        with self.assertRaises(ValueError):
            tf.constant([[1], [2, 3]])
        with self.assertRaisesRegex(ValueError, "with a sequence"):
            tf.constant([[1], [2, 3]])
