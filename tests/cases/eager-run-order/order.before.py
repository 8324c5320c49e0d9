import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_never_run(self):
        v = tf.Variable(1)
        tf.assign(v, 0)  # never run
        with self.test_session() as sess:
            sess.run(v.initializer)
            self.assertEqual(1, sess.run(v))

    def test_run_in_a_loop(self):
        v = tf.Variable(1)
        # Twice the last value.
        doubled = v * 2
        grow = tf.assign(v, doubled)
        with self.test_session():
            v.initializer.run()
            for expected in np.array([2, 4]):
                self.assertEqual(expected, grow.eval())
