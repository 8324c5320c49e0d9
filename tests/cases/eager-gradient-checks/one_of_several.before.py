import tensorflow as tf


class MomentsTest(tf.test.TestCase):
    def test_mean(self):
        x = tf.constant([1.0, 3.0], tf.float64)
        mean, unused_variance = tf.nn.moments(x, [0])
        with self.test_session():
            self.assertEqual(2, mean.eval())
            self.assertLess(tf.test.compute_gradient_error(x, [2], mean, []), 1e-6)
