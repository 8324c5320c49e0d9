import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_no_gpu_in_sight(self):
        with self.test_session(config=tf.ConfigProto(device_count={"GPU": 0})):
            self.assertEqual(3, tf.add(1, 2).eval())
