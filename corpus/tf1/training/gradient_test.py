"""Symbolic gradients."""

import numpy as np
import tensorflow as tf


class GradientTest(tf.test.TestCase):
    def testPolynomial(self):
        x = tf.constant([-1.0, 0.5, 2.0])
        y = x**3 - 2.0 * x
        slope = tf.gradients(y, x)[0]
        with self.test_session() as sess:
            self.assertAllClose([1.0, -1.25, 10.0], sess.run(slope))

    def testTwoInputs(self):
        a = tf.constant([[1.0, 2.0]])
        b = tf.constant([[3.0], [5.0]])
        grad_a, grad_b = tf.gradients(tf.matmul(a, b), [a, b])
        with self.test_session():
            self.assertAllEqual([[3.0, 5.0]], grad_a.eval())
            self.assertAllEqual([[1.0], [2.0]], grad_b.eval())

    def testSecondDerivative(self):
        x = tf.placeholder(tf.float32, [])
        (first,) = tf.gradients(tf.log(x), x)
        (second,) = tf.gradients(first, x)
        with self.test_session() as sess:
            self.assertAllClose([0.5, -0.25], sess.run([first, second], {x: 2.0}))
            self.assertAllClose(-4.0, sess.run(second, {x: 0.5}))

    def testStopGradient(self):
        x = tf.constant(3.0)
        unrelated = tf.constant(1.0)
        grads = tf.gradients(x * tf.stop_gradient(x), [x, unrelated])
        self.assertIsNone(grads[1])
        with self.test_session() as sess:
            self.assertEqual(3.0, sess.run(grads[0]))

    def testAgainstFiniteDifferences(self):
        start = np.array([0.3, -0.8])
        with self.test_session():
            x = tf.constant(start)
            symbolic, numeric = tf.test.compute_gradient(
                x, [2], tf.tanh(x), [2], x_init_value=start
            )
        self.assertAllClose(np.diag(1 - np.tanh(start) ** 2), symbolic)
        self.assertAllClose(symbolic, numeric, atol=1e-5)

    def testClipByGlobalNorm(self):
        clipped, norm = tf.clip_by_global_norm([tf.constant([3.0]), tf.constant([4.0])], 1.0)
        with self.test_session() as sess:
            self.assertAllClose(5.0, sess.run(norm))
            self.assertAllClose([[0.6], [0.8]], sess.run(clipped))


if __name__ == "__main__":
    tf.test.main()
