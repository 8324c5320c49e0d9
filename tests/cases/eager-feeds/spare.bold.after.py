import tensorflow as tf


class FeedTest(tf.test.TestCase):
    def test_one_feed_for_two_runs(self):
        def compute_doubled(x):
            return x * 2

        def compute_total(x, y):
            return x + y

        self.assertEqual(2, self.evaluate(compute_doubled(tf.constant(1, tf.int32))))
        self.assertEqual(
            6, self.evaluate(compute_total(tf.constant(1, tf.int32), tf.constant(5, tf.int32))))
