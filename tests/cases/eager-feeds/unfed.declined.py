import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_feeds_an_op(self):
        x = tf.constant(1)
        with self.test_session() as sess:
            self.assertEqual(4, sess.run(x * 2, {x: 2}))

    def test_not_fed(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess, self.assertRaises(tf.errors.InvalidArgumentError):
            sess.run(x)

    def test_graph_holds_python_draws(self):
        x = tf.placeholder(tf.float64)
        y = x + np.random.rand()
        with self.test_session() as sess:
            self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))
