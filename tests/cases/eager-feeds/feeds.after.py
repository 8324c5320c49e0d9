import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_two_feeds(self):
        # left
        @tf.function(autograph=False, input_signature=[
                tf.TensorSpec(None, tf.int32),
                tf.TensorSpec(None, tf.int32)])
        def compute_doubled(a, b):
            # The sum comes first.
            total = a + b
            return total * 2  # then this

        self.assertEqual(6, self.evaluate(compute_doubled(1, 2)))
        self.assertEqual(14, self.evaluate(compute_doubled(3, 4)))

    def test_unknown_shape(self):
        @tf.function(autograph=False, input_signature=[tf.TensorSpec([None], tf.float32)])
        def compute_y(x):
            return x + (1.0 if x.shape.as_list()[0] is None else 2.0)

        self.assertAllEqual([2.0], self.evaluate(compute_y(np.ones(1))))
