import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_variable_and_expression(self):
        w = tf.Variable(3.0)
        x = tf.constant(np.float32(2.0))
        slopes = tf.gradients(w * x, [w, x])
        with self.test_session() as sess:
            sess.run(w.initializer)
            self.assertEqual([2.0, 3.0], sess.run(slopes))

    def test_fed_twice(self):
        x = tf.placeholder(tf.float32, [])
        y = x * x  # a parabola
        (slope,) = tf.gradients(y, x)
        with self.test_session() as sess:
            self.assertEqual(2.0, sess.run(slope, {x: 1}))
            self.assertEqual(4.0, sess.run(slope, {x: 2}))
