"""Sums, segments and searches, with the arguments that they had."""

import numpy as np
import tensorflow as tf

ROWS = np.array([[1.0, 5.0], [3.0, 2.0], [4.0, 4.0]], np.float32)


def half_of(width):
    return tf.zeros([1, width / 2])


class ReductionsTest(tf.test.TestCase):
    def test_a_product_along_old_indices(self):
        self.assertAllEqual([5, 6, 16], self.evaluate(tf.reduce_prod(ROWS, reduction_indices=1)))

    def test_the_smallest_along_a_dimension(self):
        self.assertAllEqual([0, 1], self.evaluate(tf.argmin(ROWS, dimension=0)))

    def test_sums_of_segments(self):
        self.assertAllEqual([[4, 7], [4, 4]], self.evaluate(tf.segment_sum(ROWS, [0, 0, 1])))

    def test_segments_in_any_order(self):
        sums = tf.unsorted_segment_sum(ROWS, [1, 0, 1], 2)
        self.assertAllEqual([[3, 2], [5, 9]], self.evaluate(sums))

    def test_counts(self):
        self.assertAllEqual([1, 0, 2], self.evaluate(tf.bincount([2, 0, 2])))

    def test_confusion(self):
        self.assertAllEqual(
            [[1, 1], [0, 1]], self.evaluate(tf.confusion_matrix([0, 0, 1], [0, 1, 1]))
        )

    def test_softmax_along_a_dim(self):
        self.assertAllClose([1, 1], self.evaluate(tf.nn.softmax(ROWS, dim=0)).sum(0))

    def test_unit_rows(self):
        self.assertAllClose([[0.6, 0.8]], self.evaluate(tf.nn.l2_normalize([[3.0, 4.0]], dim=1)))

    def test_the_target_is_among_the_best(self):
        self.assertAllEqual([1, 0], self.evaluate(tf.nn.in_top_k(ROWS[:2], [1, 1], 1)))

    def test_the_global_norm(self):
        self.assertEqual(5, self.evaluate(tf.global_norm([tf.constant(3.0), tf.constant(4.0)])))

    def test_what_is_left_of_a_set(self):
        self.assertAllEqual([1, 3], self.evaluate(tf.setdiff1d([1, 2, 3], [2]).out))

    def test_even_steps(self):
        self.assertAllClose([0, 0.5, 1], self.evaluate(tf.lin_space(0.0, 1.0, 3)))

    def test_a_whole_float_as_a_size(self):
        self.assertAllEqual([[0, 0]], self.evaluate(half_of(4)))

    def test_squeezing_named_dimensions(self):
        self.assertAllEqual([[7]], self.evaluate(tf.squeeze([[[7]]], squeeze_dims=[0])))
