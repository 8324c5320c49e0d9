import contextlib

import tensorflow as tf


class _tf1_graph_mode: ...


class GradientTest(tf.test.TestCase):
    def test_weighted_and_of_a_list(self):
        parts = [tf.constant(1.0), tf.constant(2.0)]
        with tf.GradientTape() as tape:
            tape.watch(parts)
            squares = tf.square(tf.stack(parts))
        slopes = tape.gradient(squares, parts,
                               output_gradients=tf.constant([1.0, 10.0]))
        self.assertEqual([2.0, 40.0], self.evaluate(slopes))

    def test_taken_later_and_in_a_loop(self):
        x = tf.constant(3.0)
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(x)
            y = x * x
        self.assertEqual(9.0, self.evaluate(y))
        for weight in (1.0, 2.0):
            slope = tape.gradient(y, x, output_gradients=tf.constant(weight))
            self.assertEqual(6.0 * weight, self.evaluate(slope))

    @_tf1_graph_mode()
    def test_of_an_expression_that_was_not_recorded(self):  # stays
        x = tf.constant(3.0)
        y = x * x
        with self.cached_session(use_gpu=False):
            self.assertEqual(9.0, y.eval())
            self.assertEqual(12.0, tf.gradients(y * 2, x)[0].eval())

    @_tf1_graph_mode()
    def test_second_order(self):  # stays
        x = tf.constant(3.0)
        y = x * x
        slope = tf.gradients(y, x)
        curvature = tf.gradients(slope, x)
        with self.cached_session():
            self.assertEqual([2.0], self.evaluate(curvature))
