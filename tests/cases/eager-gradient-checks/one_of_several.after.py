import numpy as np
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
        point = tf.constant(np.random.random_sample([2]), x.dtype)
        self.assertAllEqual([2], x.shape)
        self.assertAllEqual([], compute_mean(point).shape)
        jacobians = tf.test.compute_gradient(compute_mean, [point], delta=1e-3)
        self.assertLess(gradient_checker_v2.max_error(*jacobians), 1e-6)
