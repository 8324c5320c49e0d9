import tensorflow as tf


class SumTest(tf.test.TestCase):
    def check(self, x, expected, cpu_only=False):
        with tf.device(None if not cpu_only else "/cpu:0"):
            self.assertEqual(expected, self.evaluate(tf.reduce_sum(x)))

    def test_both(self):
        self.check([1, 2], 3)
        self.check([1, 2], 3, cpu_only=True)
