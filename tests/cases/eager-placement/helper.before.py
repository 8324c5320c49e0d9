import tensorflow as tf


class SumTest(tf.test.TestCase):
    def check(self, x, expected, cpu_only=False):
        with self.test_session(graph=tf.Graph(), use_gpu=not cpu_only) as sess:
            self.assertEqual(expected, sess.run(tf.reduce_sum(x)))

    def test_both(self):
        self.check([1, 2], 3)
        self.check([1, 2], 3, cpu_only=True)

    def compare_cpu(self, value):
        with self.test_session():
            self.assertEqual(-value, tf.negative(value).eval())

    def test_helper_is_named_for_the_cpu(self):
        self.compare_cpu(1)
        with self.test_session():
            self.assertEqual(2, tf.negative(-2).eval())

    def test_once_on_each(self):
        with self.test_session(use_gpu=False):
            on_cpu = tf.add(1, 2).eval()
        with self.test_session(use_gpu=True):
            self.assertEqual(on_cpu, tf.add(1, 2).eval())
