"""Tests for padding.py."""

import numpy as np
import tensorflow as tf

import padding
from _tf1_f63d46_support import _tf1_graph_mode_class

BATCH = np.arange(24, dtype=np.float32).reshape([2, 4, 3])


@_tf1_graph_mode_class()
class PaddingTest(tf.test.TestCase):
    def test_mask(self):
        weights = padding.mask(tf.constant(BATCH), tf.constant([1, 3]))
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([[1, 0, 0, 0], [1, 1, 1, 0]], self.evaluate(weights)[:, :, 0])

    def test_mean(self):
        means = padding.mean(tf.constant(BATCH), tf.constant([2, 0]))
        with self.cached_session():
            self.assertAllClose([[1.5, 2.5, 3.5], [0, 0, 0]], means.eval())

    def test_mean_of_any_batch(self):
        sequences = tf.compat.v1.placeholder(tf.float32, [None, None, 3])
        lengths = tf.compat.v1.placeholder(tf.int32, [None])
        means = padding.mean(sequences, lengths)
        with self.cached_session(use_gpu=False) as sess:
            for steps in (1, 3):
                got = sess.run(means, {sequences: BATCH[:, :steps], lengths: [steps, steps]})
                self.assertAllClose(BATCH[:, :steps].mean(axis=1), got)

    def test_fold(self):
        expected = BATCH.reshape([2, 2, 6])
        with self.cached_session(use_gpu=False):
            folded = padding.fold(tf.constant(BATCH), 2)
            self.assertShapeEqual(expected, folded)
            self.assertAllEqual(expected, folded.eval())

    def test_fold_keeps_the_depth_static(self):
        sequences = tf.compat.v1.placeholder(tf.float32, [None, None, 3])
        folded = padding.fold(sequences, 4)
        self.assertEqual([None, None, 12], folded.get_shape().as_list())
        with self.cached_session() as sess:
            self.assertEqual((2, 1, 12), sess.run(folded, {sequences: BATCH}).shape)

    def test_fold_needs_a_factor(self):
        with self.assertRaisesRegex(ValueError, "positive"):
            padding.fold(tf.constant(BATCH), 0)

    def test_pad_to(self):
        sequences = tf.compat.v1.placeholder(tf.float32, [1, None, 1])
        padded = padding.pad_to(sequences, 2)
        self.assertEqual([1, 2, 1], padded.get_shape().as_list())
        with self.cached_session() as sess:
            self.assertAllEqual([[[5], [0]]], sess.run(padded, {sequences: [[[5]]]}))
            self.assertAllEqual([[[5], [6]]], sess.run(padded, {sequences: [[[5], [6], [7]]]}))


if __name__ == "__main__":
    tf.test.main()
