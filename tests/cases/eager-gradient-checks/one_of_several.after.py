import tensorflow as tf
from tensorflow.python.ops import gradient_checker_v2


class MomentsTest(tf.test.TestCase):
    def test_mean(self):
        x = tf.constant([1.0, 3.0], tf.float64)

        def compute_mean(x):
            mean, unused_variance = tf.nn.moments(x, [0])
            return mean

        mean = compute_mean(x)
        self.assertEqual(2, self.evaluate(mean))
        jacobians = tf.test.compute_gradient(compute_mean, [x], delta=1e-3)
        self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-6)
