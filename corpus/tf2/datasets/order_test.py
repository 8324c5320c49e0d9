"""The order of elements, which a seed fixes."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import (
    _tf1_batch_and_drop_remainder, _tf1_data_order, _tf1_graph_mode_class,
    _tf1_sliding_window_batch)


@_tf1_graph_mode_class(_tf1_data_order)
class OrderTest(tf.test.TestCase):
    def first(self, dataset, count):
        batch = tf.compat.v1.data.make_one_shot_iterator(dataset.batch(count)).get_next()
        with self.cached_session(use_gpu=False):
            return self.evaluate(batch).tolist()

    def test_epochs_differ(self):
        digits = tf.data.Dataset.range(10).shuffle(10, seed=1).repeat()
        found = self.first(digits, 20)
        self.assertNotEqual(found[:10], found[10:])

    def test_a_seed_gives_one_order(self):
        orders = [self.first(tf.data.Dataset.range(10).shuffle(10, seed=2), 10) for _ in range(2)]
        self.assertEqual(*orders)

    def test_a_buffer_of_one_changes_nothing(self):
        self.assertEqual([0, 1, 2], self.first(tf.data.Dataset.range(3).shuffle(1), 3))

    def test_windows(self):
        windows = tf.data.Dataset.range(3).apply(_tf1_sliding_window_batch(2))
        self.assertEqual([[0, 1], [1, 2]], self.first(windows, 2))

    def test_the_rest_is_dropped(self):
        pairs = tf.data.Dataset.range(3).apply(_tf1_batch_and_drop_remainder(2))
        self.assertEqual([[0, 1]], self.first(pairs, 2))

    def test_a_generator(self):
        squares = tf.data.Dataset.from_generator(lambda: (n * n for n in range(3)), tf.int32)
        self.assertEqual([0, 1, 4], self.first(squares, 3))
