"""Arithmetic, comparisons and activations, against NumPy."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_5f21e2_support import _tf1_graph_mode_class

X = np.array([-2.5, -0.5, 0.0, 1.5, 7.0], np.float32)


@_tf1_graph_mode_class()
class ElementwiseTest(tf.test.TestCase):
    def test_magnitude_and_sign(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(X, (tf.abs(X) * tf.sign(X)).eval())

    def test_power(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(-(X**3), tf.negative(tf.pow(X, 3.0)).eval())

    def test_sine_and_cosine(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(np.sin(2 * X), (2 * tf.sin(X) * tf.cos(X)).eval(), atol=1e-5)

    def test_floor(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([-3, -1, 0, 1, 7], tf.floor(X).eval())

    def test_three_divisions_of_integers(self):
        with self.cached_session(use_gpu=False):
            results = self.evaluate(
                [tf.divide(-7, tf.constant(2)), tf.math.floordiv(-7, 2), tf.compat.v1.div(-7, 2)])
        self.assertEqual([-3.5, -4, -4], results)

    def test_remainder_has_the_sign_of_the_divisor(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([1, -1], tf.math.mod([-7, 7], [2, -2]).eval())

    def test_clip(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual(X.clip(-1, 2), tf.clip_by_value(X, -1.0, 2.0).eval())

    def test_squared_difference_under_both_names(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose((X - 1) ** 2, tf.math.squared_difference(X, 1.0).eval())
            self.assertAllClose((X + 1) ** 2, tf.math.squared_difference(X, -1.0).eval())

    def test_within_a_range(self):
        inside = tf.logical_and(tf.greater_equal(X, -0.5), tf.less_equal(X, 1.5))
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([1, 0, 0, 0, 1], tf.logical_not(inside).eval())

    def test_any_and_all(self):
        odd = tf.logical_or(tf.greater(X, 5.0), tf.not_equal(X, X))
        with self.cached_session(use_gpu=False):
            self.assertEqual([True, False], self.evaluate([tf.reduce_any(odd), tf.reduce_all(odd)]))

    def test_minimum_keeps_its_dimension(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([[-2.5]], tf.reduce_min(X[None], 1, keepdims=True).eval())

    def test_log_sum_exp_does_not_overflow(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(1000 + np.log(2), tf.reduce_logsumexp([1000.0, 1000.0]).eval())

    def test_rectifiers(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual(X.clip(0), tf.nn.relu(X).eval())
            self.assertAllEqual(X.clip(0, 6), tf.nn.relu6(X).eval())

    def test_exponential_units(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(np.where(X > 0, X, np.expm1(X)), tf.nn.elu(X).eval())
            self.assertAllClose(1.050701 * 7, tf.nn.selu(X).eval()[-1], atol=1e-5)

    def test_softplus(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(np.log1p(np.exp(X)), tf.nn.softplus(X).eval())

    def test_sigmoid_is_a_shifted_tanh(self):
        with self.cached_session(use_gpu=False):
            self.assertAllClose(tf.sigmoid(X).eval(), (tf.nn.tanh(X / 2).eval() + 1) / 2)
            self.assertEqual(0.5, tf.nn.sigmoid(0.0).eval())

    def test_numbers_are_checked(self):
        with self.cached_session(use_gpu=False), self.assertRaises(tf.errors.InvalidArgumentError):
            tf.debugging.check_numerics(tf.math.log(X), "a logarithm").eval()

    def test_finite_values_pass(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual(X, tf.debugging.assert_all_finite(tf.constant(X), "x").eval())

    def test_an_assertion_guards_a_value(self):
        fed = tf.compat.v1.placeholder(tf.int32, [])
        with tf.control_dependencies([tf.assert_equal(fed, 3)]):
            doubled = fed * 2
        with self.cached_session(use_gpu=False) as sess:
            self.assertEqual(6, sess.run(doubled, {fed: 3}))
            with self.assertRaises(tf.errors.InvalidArgumentError):
                sess.run(doubled, {fed: 4})

    def test_print_passes_its_input_on(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual(X, tf.compat.v1.Print(X, [X[0]], "first: ").eval())
