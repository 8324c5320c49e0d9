import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_forced_where_there_is_one(self):
        self.addCleanup(tf.config.set_soft_device_placement, tf.config.get_soft_device_placement())
        tf.config.set_soft_device_placement(not tf.test.is_gpu_available())
        with tf.device("/gpu:0" if tf.test.is_gpu_available() else "/cpu:0"):
            self.assertEqual(3.0, self.evaluate(tf.add(1.0, 2.0)))

    def check(self, use_gpu, force_gpu):
        self.addCleanup(tf.config.set_soft_device_placement, tf.config.get_soft_device_placement())
        tf.config.set_soft_device_placement(not force_gpu)
        with tf.device("/gpu:0" if force_gpu else None if use_gpu else "/cpu:0"):
            self.assertEqual(3.0, self.evaluate(tf.add(1.0, 2.0)))

    def test_handed_on(self):
        self.check(True, False)

    def test_on_one_device(self):
        with tf.device("/cpu:0"):
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))
