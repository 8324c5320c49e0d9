import tensorflow as tf


class GradientTest(tf.test.TestCase):
    def test_weighted_and_of_a_list(self):
        @tf.function(autograph=False)
        def compute_slopes():
            parts = [tf.constant(1.0), tf.constant(2.0)]
            squares = tf.square(tf.stack(parts))
            return tf.gradients(squares, parts, tf.constant([1.0, 10.0]))

        self.assertEqual([2.0, 40.0], self.evaluate(compute_slopes()))

    def test_taken_later_and_in_a_loop(self):
        x = tf.constant(3.0)

        @tf.function(autograph=False)
        def compute_y():
            return x * x

        self.assertEqual(9.0, self.evaluate(compute_y()))
        for weight in (1.0, 2.0):
            @tf.function(autograph=False)
            def compute_slope():
                y = x * x
                return tf.gradients(y, x, grad_ys=tf.constant(weight))[0]

            self.assertEqual(6.0 * weight, self.evaluate(compute_slope()))

    def test_of_an_expression_that_was_not_recorded(self):
        @tf.function(autograph=False)
        def compute():
            x = tf.constant(3.0)
            y = x * x
            return y, tf.gradients(y * 2, x)[0]

        y, gradients = compute()
        self.assertEqual(9.0, self.evaluate(y))
        self.assertEqual(12.0, self.evaluate(gradients))

    def test_second_order(self):
        @tf.function(autograph=False)
        def compute_curvature():
            x = tf.constant(3.0)
            y = x * x
            slope = tf.gradients(y, x)
            return tf.gradients(slope, x)

        self.assertEqual([2.0], self.evaluate(compute_curvature()))
