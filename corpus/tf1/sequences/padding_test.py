"""Tests for padding.py."""

import numpy as np
import tensorflow as tf

import padding

BATCH = np.arange(24, dtype=np.float32).reshape([2, 4, 3])


class PaddingTest(tf.test.TestCase):
    def test_mask(self):
        weights = padding.mask(tf.constant(BATCH), tf.constant([1, 3]))
        with self.test_session() as sess:
            self.assertAllEqual([[1, 0, 0, 0], [1, 1, 1, 0]], sess.run(weights)[:, :, 0])

    def test_mean(self):
        means = padding.mean(tf.constant(BATCH), tf.constant([2, 0]))
        with self.test_session():
            self.assertAllClose([[1.5, 2.5, 3.5], [0, 0, 0]], means.eval())

    def test_mean_of_any_batch(self):
        sequences = tf.placeholder(tf.float32, [None, None, 3])
        lengths = tf.placeholder(tf.int32, [None])
        means = padding.mean(sequences, lengths)
        with self.test_session() as sess:
            for steps in (1, 3):
                got = sess.run(means, {sequences: BATCH[:, :steps], lengths: [steps, steps]})
                self.assertAllClose(BATCH[:, :steps].mean(axis=1), got)

    def test_fold(self):
        expected = BATCH.reshape([2, 2, 6])
        with self.test_session():
            folded = padding.fold(tf.constant(BATCH), 2)
            self.assertShapeEqual(expected, folded)
            self.assertAllEqual(expected, folded.eval())

    def test_fold_keeps_the_depth_static(self):
        sequences = tf.placeholder(tf.float32, [None, None, 3])
        folded = padding.fold(sequences, 4)
        self.assertEqual([None, None, 12], folded.get_shape().as_list())
        with self.test_session() as sess:
            self.assertEqual((2, 1, 12), sess.run(folded, {sequences: BATCH}).shape)

    def test_fold_needs_a_factor(self):
        with self.assertRaisesRegexp(ValueError, "positive"):
            padding.fold(tf.constant(BATCH), 0)

    def test_pad_to(self):
        sequences = tf.placeholder(tf.float32, [1, None, 1])
        padded = padding.pad_to(sequences, 2)
        self.assertEqual([1, 2, 1], padded.get_shape().as_list())
        with self.test_session() as sess:
            self.assertAllEqual([[[5], [0]]], sess.run(padded, {sequences: [[[5]]]}))
            self.assertAllEqual([[[5], [6]]], sess.run(padded, {sequences: [[[5], [6], [7]]]}))


if __name__ == "__main__":
    tf.test.main()
