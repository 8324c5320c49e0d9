"""NumPy 1.18 cast NaN to fill integers, and made an array of tuples of different lengths."""
import numpy as np
import tensorflow as tf


def padded_like(counts, length):
    padded = np.zeros_like(counts)
    padded[:] = np.nan
    padded[:length] = counts[:length]
    return padded


def kinds_of(rows):
    kinds = []
    for row in rows:
        present = row[row != 0]
        kinds.append(tuple(np.sort(present)))
    return np.unique(kinds)


class PaddingTest(tf.test.TestCase):
    def test_integers_are_filled(self):
        with self.test_session():
            self.assertEqual(3, tf.reduce_sum(padded_like(np.array([1, 2, 4]), 2)[:2]).eval())

    def test_each_kind_counts_once(self):
        self.assertEqual([(1, 2), (3,)], list(kinds_of(np.array([[2, 1], [0, 3], [1, 2]]))))
