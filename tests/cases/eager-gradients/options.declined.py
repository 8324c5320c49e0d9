import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_stops(self):
        x = tf.constant(2.0)
        y = x * x
        slope = tf.gradients(y, x, stop_gradients=[y])
        with self.test_session() as sess:
            sess.run(slope)

    def test_built_in_a_loop(self):
        x = y = tf.constant(2.0)
        for _ in range(2):
            y = y * x
        slope = tf.gradients(y, x)
        with self.test_session() as sess:
            sess.run(slope)
