import tensorflow as tf


class GradientTest(tf.test.TestCase):
    def test_of_a_variable(self):
        x = tf.Variable([1.0])
        y = x * x
        self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-2)

    def test_value_is_used_too(self):
        x = tf.ones([1])
        y = x * x
        self.assertAllEqual([1], y)
        self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-2)
