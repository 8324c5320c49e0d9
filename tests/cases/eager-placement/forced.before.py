import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_forced_where_there_is_one(self):
        with self.test_session(force_gpu=tf.test.is_gpu_available()):
            self.assertEqual(3.0, tf.add(1.0, 2.0).eval())

    def check(self, use_gpu, force_gpu):
        with self.test_session(use_gpu=use_gpu, force_gpu=force_gpu):
            self.assertEqual(3.0, tf.add(1.0, 2.0).eval())

    def test_handed_on(self):
        self.check(True, False)

    def test_on_one_device(self):
        with self.test_session(use_gpu=False):
            self.assertEqual(3, tf.add(1, 2).eval())
