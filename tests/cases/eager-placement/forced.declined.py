import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_forced(self):
        with self.test_session(force_gpu=True):
            self.assertEqual(3, tf.add(1, 2).eval())

    def test_forced_where_there_is_one(self):
        with self.test_session(force_gpu=tf.test.is_gpu_available()):
            self.assertEqual(3, tf.add(1, 2).eval())
