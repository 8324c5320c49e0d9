import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_variable_and_expression(self):
        w = tf.Variable(3.0)
        x = tf.constant(np.float32(2.0))
        with tf.GradientTape() as tape:
            tape.watch(x)
            target = w * x
        slopes = tape.gradient(target, [w, x])
        self.assertEqual([2.0, 3.0], self.evaluate(slopes))

    def test_fed_twice(self):
        def compute_slope(x):
            with tf.GradientTape() as tape:
                tape.watch(x)
                y = x * x  # a parabola
            (slope,) = tape.gradient(y, [x])
            return slope

        self.assertEqual(2.0, self.evaluate(compute_slope(tf.constant(1, tf.float32))))
        self.assertEqual(4.0, self.evaluate(compute_slope(tf.constant(2, tf.float32))))
