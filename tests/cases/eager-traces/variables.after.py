import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_variable_and_expression(self):
        w = tf.Variable(3.0)

        @tf.function(autograph=False)
        def compute_slopes():
            x = tf.constant(np.float32(2.0))
            return tf.gradients(w * x, [w, x])

        self.assertEqual([2.0, 3.0], self.evaluate(compute_slopes()))

    def test_fed_twice(self):
        @tf.function(autograph=False, input_signature=[tf.TensorSpec([], tf.float32)])
        def compute_slope(x):
            y = x * x  # a parabola
            (slope,) = tf.gradients(y, x)
            return slope

        self.assertEqual(2.0, self.evaluate(compute_slope(1)))
        self.assertEqual(4.0, self.evaluate(compute_slope(2)))
