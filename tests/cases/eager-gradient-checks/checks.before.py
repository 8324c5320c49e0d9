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

    def test_value_is_used_too(self):
        x = tf.ones([1], tf.float64)
        y = x * x
        with self.test_session():
            self.assertAllEqual([1], y.eval())
            self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-6)

    def test_two_sources(self):
        left, right = np.array([1.0, 2.0]), np.array([3.0, 5.0])
        x = tf.constant(left)
        # Not a polynomial.
        curved = tf.tanh(x)
        w = tf.constant(right)
        y = curved * w
        with self.test_session():
            pairs = tf.test.compute_gradient([x, w], [[2], [2]], y, [2], [left, right])
        for exact, numeric in pairs:
            self.assertAllClose(exact, numeric, atol=1e-5)

    def test_placeholder(self):
        x = tf.placeholder(tf.float64, [2])
        y = tf.exp(x)
        with self.test_session():
            self.assertLess(tf.test.compute_gradient_error(x, [2], y, [2]), 1e-4)

    def test_each_source_and_each_item(self):
        x, w = tf.ones([2], tf.float64), tf.ones([2], tf.float64)
        parts = tf.unstack(x * w)
        with self.test_session():
            for i in range(2):
                self.assertLess(tf.test.compute_gradient_error(x, [2], parts[i], []), 1e-6)
                self.assertLess(tf.test.compute_gradient_error(w, [2], parts[i], []), 1e-6)
