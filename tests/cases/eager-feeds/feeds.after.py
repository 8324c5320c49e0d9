import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_two_feeds(self):
        # left
        def compute_doubled(a, b):
            # The sum comes first.
            total = a + b
            return total * 2  # then this

        self.assertEqual(
            6, self.evaluate(compute_doubled(tf.constant(1, tf.int32), tf.constant(2, tf.int32))))
        self.assertEqual(
            14, self.evaluate(compute_doubled(tf.constant(3, tf.int32), tf.constant(4, tf.int32))))

    def test_unknown_shape(self):
        @tf.function(input_signature=[tf.TensorSpec([None], tf.float32)], autograph=False)
        def compute_y(x):
            return x + (1.0 if x.shape.as_list()[0] is None else 2.0)

        self.assertAllEqual([2.0], self.evaluate(compute_y(tf.constant(np.ones(1), tf.float32))))
