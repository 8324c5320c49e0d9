import tensorflow as tf


class GradientTest(tf.test.TestCase):
    def test_weighted_and_of_a_list(self):
        parts = [tf.constant(1.0), tf.constant(2.0)]
        squares = tf.square(tf.stack(parts))
        slopes = tf.gradients(squares, parts, tf.constant([1.0, 10.0]))
        with self.test_session() as sess:
            self.assertEqual([2.0, 40.0], sess.run(slopes))

    def test_taken_later_and_in_a_loop(self):
        x = tf.constant(3.0)
        y = x * x
        with self.test_session():
            self.assertEqual(9.0, y.eval())
            for weight in (1.0, 2.0):
                slope = tf.gradients(y, x, grad_ys=tf.constant(weight))[0]
                self.assertEqual(6.0 * weight, slope.eval())

    def test_of_an_expression_that_was_not_recorded(self):
        x = tf.constant(3.0)
        y = x * x
        with self.test_session():
            self.assertEqual(9.0, y.eval())
            self.assertEqual(12.0, tf.gradients(y * 2, x)[0].eval())

    def test_second_order(self):
        x = tf.constant(3.0)
        y = x * x
        slope = tf.gradients(y, x)
        curvature = tf.gradients(slope, x)
        with self.test_session() as sess:
            self.assertEqual([2.0], sess.run(curvature))
