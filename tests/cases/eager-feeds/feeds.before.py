import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_two_feeds(self):
        a = tf.placeholder(tf.int32)  # left
        b = tf.placeholder(tf.int32)
        # The sum comes first.
        total = a + b
        doubled = total * 2  # then this
        with self.test_session() as sess:
            self.assertEqual(6, sess.run(doubled, {a: 1, b: 2}))
            self.assertEqual(14, doubled.eval({b: 4, a: 3}))

    def test_unknown_shape(self):
        x = tf.placeholder(tf.float32, [None])
        y = x + (1.0 if x.shape.as_list()[0] is None else 2.0)
        with self.test_session() as sess:
            self.assertAllEqual([2.0], sess.run(y, {x: np.ones(1)}))
