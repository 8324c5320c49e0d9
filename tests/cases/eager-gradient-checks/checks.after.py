import numpy as np
import tensorflow as tf
from tensorflow.python.ops import gradient_checker_v2


class GradientTest(tf.test.TestCase):
    def check(self, point):
        x = tf.convert_to_tensor(point)

        def compute_y(x):
            doubled = tf.concat([x, x], 0)
            y = tf.square(doubled)
            return y

        point_2 = tf.constant(point, x.dtype)
        jacobians = tf.test.compute_gradient(compute_y, [point_2], delta=1e-4)
        exact, numeric = [jacobian.T for [jacobian] in jacobians]
        self.assertAllClose(exact, numeric)

    def test_jacobians(self):
        self.check(np.array([1.0, 2.0]))

    def test_error_at_random(self):
        x = tf.zeros([3], tf.float64)

        def compute_y(x):
            y = tf.sin(x)
            return y

        jacobians = tf.test.compute_gradient(compute_y, [x], delta=1e-3)
        self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-4)
