import tensorflow as tf


class SumTest(tf.test.TestCase):
    def check(self, x, expected, cpu_only=False):
        with self.test_session(graph=tf.Graph(), use_gpu=not cpu_only) as sess:
            self.assertEqual(expected, sess.run(tf.reduce_sum(x)))

    def test_both(self):
        self.check([1, 2], 3)
        self.check([1, 2], 3, cpu_only=True)
