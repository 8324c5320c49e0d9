import tensorflow as tf


class GradientTest(tf.test.TestCase):
    def test_of_a_variable(self):
        x = tf.Variable([1.0])
        y = x * x
        self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-2)

    def test_built_in_a_branch(self):
        x = tf.ones([1])
        y = x * x
        if self.id():
            y = y * x
        self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-2)

    def test_factor_changes_before_the_check(self):
        x, factor = tf.ones([1]), 2.0
        y = x * factor
        factor = 0.0
        self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-2)

    def test_source_is_fed_too(self):
        x = tf.placeholder(tf.float32, [1])
        y = x * x
        with self.test_session():
            self.assertAllEqual([4], y.eval({x: [2]}))
            self.assertLess(tf.test.compute_gradient_error(x, [1], y, [1]), 1e-2)

    def test_source_has_no_name(self):
        xs = [tf.ones([1])]
        y = xs[0] * xs[0]
        self.assertLess(tf.test.compute_gradient_error(xs[0], [1], y, [1]), 1e-2)
