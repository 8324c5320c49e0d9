import numpy as np
import tensorflow as tf
from tensorflow.python.ops import gradient_checker_v2


class GradientTest(tf.test.TestCase):
    def check(self, point):
        x = tf.convert_to_tensor(point)

        @tf.function(autograph=False)
        def compute_y(x):
            doubled = tf.concat([x, x], 0)
            return tf.square(doubled)

        traced_y = compute_y.get_concrete_function(x).structured_outputs
        point_2 = tf.constant(point, x.dtype)
        self.assertAllEqual(point.shape, x.shape)
        self.assertAllEqual(traced_y.shape.as_list(), compute_y(point_2).shape)
        jacobians = tf.test.compute_gradient(compute_y, [point_2], delta=1e-4)
        exact, numeric = [jacobian.T for [jacobian] in jacobians]
        self.assertAllClose(exact, numeric)

    def test_jacobians(self):
        self.check(np.array([1.0, 2.0]))

    def test_error_at_random(self):
        x = tf.zeros([3], tf.float64)

        def compute_y(x):
            return tf.sin(x)

        point = tf.constant(np.random.random_sample([3]), x.dtype)
        self.assertAllEqual([3], x.shape)
        self.assertAllEqual([3], compute_y(point).shape)
        jacobians = tf.test.compute_gradient(compute_y, [point], delta=1e-3)
        self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-4)

    def test_value_is_used_too(self):
        x = tf.ones([1], tf.float64)

        def compute_y(x):
            return x * x

        y = compute_y(x)
        self.assertAllEqual([1], self.evaluate(y))
        point = tf.constant(np.random.random_sample([1]), x.dtype)
        self.assertAllEqual([1], x.shape)
        self.assertAllEqual([1], np.atleast_1d(compute_y(point)).shape)
        jacobians = tf.test.compute_gradient(compute_y, [point], delta=1e-3)
        self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-6)

    def test_two_sources(self):
        left, right = np.array([1.0, 2.0]), np.array([3.0, 5.0])
        x = tf.constant(left)
        w = tf.constant(right)

        def compute_y(x, w):
            # Not a polynomial.
            curved = tf.tanh(x)
            return curved * w

        x_point = tf.constant(left, x.dtype)
        w_point = tf.constant(right, w.dtype)
        self.assertAllEqual([2], x.shape)
        self.assertAllEqual([2], w.shape)
        self.assertAllEqual([2], compute_y(x_point, w_point).shape)
        jacobians = tf.test.compute_gradient(compute_y, [x_point, w_point], delta=1e-3)
        pairs = [(exact.T, numeric.T) for exact, numeric in zip(*jacobians)]
        for exact, numeric in pairs:
            self.assertAllClose(exact, numeric, atol=1e-5)

    def test_placeholder(self):
        def compute_y(x):
            return tf.exp(x)

        point = tf.constant(np.random.random_sample([2]), tf.float64)
        self.assertAllEqual([2], compute_y(point).shape)
        jacobians = tf.test.compute_gradient(compute_y, [point], delta=1e-3)
        self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-4)

    def test_each_source_and_each_item(self):
        x, w = tf.ones([2], tf.float64), tf.ones([2], tf.float64)

        def compute_parts(x):
            return tf.unstack(x * w)

        def compute_parts_2(w):
            return tf.unstack(x * w)

        for i in range(2):
            point = tf.constant(np.random.random_sample([2]), x.dtype)
            self.assertAllEqual([2], x.shape)
            self.assertAllEqual([], compute_parts(point)[i].shape)
            jacobians = tf.test.compute_gradient(lambda x: compute_parts(x)[i], [point], delta=1e-3)
            self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-6)
            point = tf.constant(np.random.random_sample([2]), w.dtype)
            self.assertAllEqual([2], w.shape)
            self.assertAllEqual([], compute_parts_2(point)[i].shape)
            jacobians = tf.test.compute_gradient(lambda w: compute_parts_2(w)[i], [point],
                                                 delta=1e-3)
            self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-6)
