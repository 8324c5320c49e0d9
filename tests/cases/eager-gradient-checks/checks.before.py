import numpy as np
import tensorflow as tf


class GradientTest(tf.test.TestCase):
    def check(self, point):
        with self.test_session():
            x = tf.convert_to_tensor(point)
            doubled = tf.concat([x, x], 0)
            y = tf.square(doubled)
            exact, numeric = tf.test.compute_gradient(
                x, point.shape, y, y.shape.as_list(), x_init_value=point, delta=1e-4)
        self.assertAllClose(exact, numeric)

    def test_jacobians(self):
        self.check(np.array([1.0, 2.0]))

    def test_error_at_random(self):
        x = tf.zeros([3], tf.float64)
        y = tf.sin(x)
        with self.test_session():
            self.assertLess(tf.test.compute_gradient_error(x, [3], y, [3]), 1e-4)
