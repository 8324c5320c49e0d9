"""Tests for attention.py."""

import numpy as np
import tensorflow as tf

import attention

KEYS = np.array([[1.0, 0.0], [0.0, 1.0], [0.5, 0.25]])
QUERY = np.array([0.2, 0.8])


class AttentionTest(tf.test.TestCase):
    def test_weights(self):
        raised = np.exp(KEYS.dot(QUERY) / 2.0)
        with self.test_session():
            weights = attention.weights(tf.constant(QUERY), tf.constant(KEYS), 2.0)
            self.assertAllClose(raised / raised.sum(), weights.eval())

    def test_best_on_the_cpu(self):
        with self.test_session() as sess, tf.device("/cpu:0"):
            self.assertEqual(1, sess.run(attention.best(tf.constant(QUERY), tf.constant(KEYS))))

    def test_best_of_any_shape(self):
        keys = tf.placeholder(tf.float64)
        best = attention.best(tf.constant(QUERY), keys)
        with self.test_session() as sess:
            self.assertEqual(0, sess.run(best, {keys: KEYS[1:]}))

    def test_gradient(self):
        with self.test_session():
            query = tf.constant(QUERY)
            weighted = attention.weighted_keys(query, tf.constant(KEYS))
            error = tf.test.compute_gradient_error(query, [2], weighted, [3, 2], x_init_value=QUERY)
        self.assertLess(error, 1e-4)


if __name__ == "__main__":
    tf.test.main()
