import tensorflow as tf


class SumTest(tf.test.TestCase):
    def check(self, x, expected, cpu_only=False):
        with tf.device(None if not cpu_only else "/cpu:0"):
            self.assertEqual(expected, self.evaluate(tf.reduce_sum(x)))

    def test_both(self):
        self.check([1, 2], 3)
        self.check([1, 2], 3, cpu_only=True)

    def compare_cpu(self, value):
        with tf.device("/cpu:0"):
            self.assertEqual(-value, self.evaluate(tf.negative(value)))

    def test_helper_is_named_for_the_cpu(self):
        self.compare_cpu(1)
        with tf.device("/cpu:0"):
            self.assertEqual(2, self.evaluate(tf.negative(-2)))

    def test_once_on_each(self):
        with tf.device("/cpu:0"):
            on_cpu = self.evaluate(tf.add(1, 2))
        self.assertEqual(on_cpu, self.evaluate(tf.add(1, 2)))
