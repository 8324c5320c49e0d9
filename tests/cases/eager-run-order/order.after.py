import numpy as np
import tensorflow as tf


class CasesTest(tf.test.TestCase):

    def test_never_run(self):
        v = tf.Variable(1)
        # never run
        self.assertEqual(1, self.evaluate(v))

    def test_run_in_a_loop(self):
        v = tf.Variable(1)
        for expected in np.array([2, 4]):
            # Twice the last value.
            doubled = v * 2
            grow = v.assign(doubled)
            self.assertEqual(expected, self.evaluate(grow))
