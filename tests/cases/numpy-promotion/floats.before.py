import numpy as np
import tensorflow as tf

BOUND = 0.3


class LossTest(tf.test.TestCase):
    def test_scalars(self, size):
        x = tf.placeholder(tf.float32, [None, 2])
        loss, row = self.evaluate((tf.reduce_sum(x * 2), tf.reduce_max(x, 1, keepdims=True)))
        self.assertEqual(1.5, loss / 2)
        self.assertAllClose(1.5, loss / 2)
        self.assertLess(BOUND, loss)
        self.assertTrue(loss < 0.7 and loss < 0.5 < 0.5)
        self.assertAllClose(row * 70000, row / np.sqrt(size))
        self.assertAllClose(row * np.random.normal(0, 1), row.reshape(-1) * np.mean([1, 2]))
