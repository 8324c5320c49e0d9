"""Symbolic gradients."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_97e8ad_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class GradientTest(tf.test.TestCase):
    def testPolynomial(self):
        x = tf.constant([-1.0, 0.5, 2.0])
        y = x**3 - 2.0 * x
        slope = tf.gradients(y, x)[0]
        with self.cached_session():
            self.assertAllClose([1.0, -1.25, 10.0], self.evaluate(slope))

    def testTwoInputs(self):
        a = tf.constant([[1.0, 2.0]])
        b = tf.constant([[3.0], [5.0]])
        grad_a, grad_b = tf.gradients(tf.matmul(a, b), [a, b])
        with self.cached_session():
            self.assertAllEqual([[3.0, 5.0]], grad_a.eval())
            self.assertAllEqual([[1.0], [2.0]], grad_b.eval())

    def testSecondDerivative(self):
        x = tf.compat.v1.placeholder(tf.float32, [])
        (first,) = tf.gradients(tf.math.log(x), x)
        (second,) = tf.gradients(first, x)
        with self.cached_session() as sess:
            self.assertAllClose([0.5, -0.25], sess.run([first, second], {x: 2.0}))
            self.assertAllClose(-4.0, sess.run(second, {x: 0.5}))

    def testStopGradient(self):
        x = tf.constant(3.0)
        unrelated = tf.constant(1.0)
        grads = tf.gradients(x * tf.stop_gradient(x), [x, unrelated])
        self.assertIsNone(grads[1])
        with self.cached_session(use_gpu=False):
            self.assertEqual(3.0, self.evaluate(grads[0]))

    def testAgainstFiniteDifferences(self):
        start = np.array([0.3, -0.8])
        with self.cached_session(use_gpu=False):
            x = tf.constant(start)
            symbolic, numeric = tf.compat.v1.test.compute_gradient(
                x, [2], tf.tanh(x), [2], x_init_value=start
            )
        self.assertAllClose(np.diag(1 - np.tanh(start) ** 2), symbolic)
        self.assertAllClose(symbolic, numeric, atol=1e-5)

    def testClipByGlobalNorm(self):
        clipped, norm = tf.clip_by_global_norm([tf.constant([3.0]), tf.constant([4.0])], 1.0)
        with self.cached_session():
            self.assertAllClose(5.0, self.evaluate(norm))
            self.assertAllClose([[0.6], [0.8]], self.evaluate(clipped))


if __name__ == "__main__":
    tf.test.main()
