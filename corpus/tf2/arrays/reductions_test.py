"""Sums, segments and searches, with the arguments that they had."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_5f21e2_support import _tf1_graph_mode

ROWS = np.array([[1.0, 5.0], [3.0, 2.0], [4.0, 4.0]], np.float32)


def half_of(width):
    return tf.zeros([1, int(width / 2)])


class ReductionsTest(tf.test.TestCase):
    def test_a_product_along_old_indices(self):
        self.assertAllEqual([5, 6, 16], self.evaluate(tf.reduce_prod(ROWS, axis=1)))

    def test_the_smallest_along_a_dimension(self):
        self.assertAllEqual([0, 1], self.evaluate(tf.argmin(ROWS, axis=0)))

    def test_sums_of_segments(self):
        self.assertAllEqual([[4, 7], [4, 4]], self.evaluate(tf.math.segment_sum(ROWS, [0, 0, 1])))

    @_tf1_graph_mode()
    def test_segments_in_any_order(self):
        sums = tf.math.unsorted_segment_sum(ROWS, [1, 0, 1], 2)
        self.assertAllEqual([[3, 2], [5, 9]], self.evaluate(sums))

    @_tf1_graph_mode()
    def test_counts(self):
        self.assertAllEqual([1, 0, 2], self.evaluate(tf.compat.v1.bincount([2, 0, 2])))

    @_tf1_graph_mode()
    def test_confusion(self):
        self.assertAllEqual(
            [[1, 1], [0, 1]], self.evaluate(tf.math.confusion_matrix([0, 0, 1], [0, 1, 1]))
        )

    def test_softmax_along_a_dim(self):
        self.assertAllClose([1, 1], self.evaluate(tf.nn.softmax(ROWS, axis=0)).sum(0))

    def test_unit_rows(self):
        self.assertAllClose([[0.6, 0.8]], self.evaluate(tf.nn.l2_normalize([[3.0, 4.0]], dim=1)))

    @_tf1_graph_mode()
    def test_the_target_is_among_the_best(self):
        self.assertAllEqual(
            [1, 0], self.evaluate(tf.nn.in_top_k(predictions=ROWS[:2], targets=[1, 1], k=1)))

    @_tf1_graph_mode()
    def test_the_global_norm(self):
        self.assertEqual(5,
                         self.evaluate(tf.linalg.global_norm([tf.constant(3.0), tf.constant(4.0)])))

    @_tf1_graph_mode()
    def test_what_is_left_of_a_set(self):
        self.assertAllEqual([1, 3], self.evaluate(tf.compat.v1.setdiff1d([1, 2, 3], [2]).out))

    @_tf1_graph_mode()
    def test_even_steps(self):
        self.assertAllClose([0, 0.5, 1], self.evaluate(tf.linspace(0.0, 1.0, 3)))

    @_tf1_graph_mode()
    def test_a_whole_float_as_a_size(self):
        self.assertAllEqual([[0, 0]], self.evaluate(half_of(4)))

    def test_squeezing_named_dimensions(self):
        self.assertAllEqual([[7]], self.evaluate(tf.squeeze([[[7]]], axis=[0])))
