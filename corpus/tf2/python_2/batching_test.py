import functools

import batching
from _tf1_837c8f_support import _tf1_graph_mode, _tf1_py2_div, _tf1_py2_round
import numpy as np
import tensorflow as tf


class BatchingTest(tf.test.TestCase):
    def test_whole_numbers_divide_without_a_rest(self):
        self.assertEqual(3, batching.count_batches(list(range(8)), 3))

    def test_floats_divide_as_ever(self):
        self.assertEqual(3.5, 7.0 / len("ab"))

    def test_arrays_of_whole_numbers(self):
        self.assertAllEqual([0, 1], _tf1_py2_div(np.array([1, 3]), 2))

    @_tf1_graph_mode()
    def test_tensors_of_whole_numbers(self):
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([3, -4], (_tf1_py2_div(tf.constant([7, -7]), 2)).eval())

    @_tf1_graph_mode()
    def test_half_of_a_width(self):
        self.assertEqual([2], tf.zeros([5 // 2]).get_shape().as_list())

    @_tf1_graph_mode()
    def test_batches_are_fed(self):
        fed = tf.compat.v1.placeholder(tf.int32, [None])
        with self.cached_session(use_gpu=False) as sess:
            sums = [sess.run(tf.reduce_sum(fed), {fed: b}) for b in batching.batches(list(range(5)), 2)]
        print("sums", sums)
        self.assertEqual([1, 5, 4], sums)

    @_tf1_graph_mode()
    def test_map_gives_a_list(self):
        with self.cached_session(use_gpu=False):
            self.assertEqual([1, 4], self.evaluate(list(map(tf.square, [1, 2]))))

    @_tf1_graph_mode()
    def test_ranges_can_be_joined(self):
        turned = tf.transpose(tf.zeros([1, 2, 3]), list(range(1, 3)) + [0])
        self.assertEqual([2, 3, 1], turned.get_shape().as_list())

    def test_the_commonest_word_is_first(self):
        words = batching.vocabulary({"a": 1, "b": 5})
        self.assertEqual(0, words["b"])
        self.assertTrue(("a" in words))

    def test_halves_round_away_from_zero(self):
        self.assertEqual([1, 3], [_tf1_py2_round(0.5), _tf1_py2_round(2.5)])

    @_tf1_graph_mode()
    def test_reduce_is_built_in(self):
        with self.cached_session(use_gpu=False):
            self.assertEqual(24, functools.reduce(tf.multiply, [2, 3, 4]).eval())

    @_tf1_graph_mode()
    def test_a_pickled_copy(self):
        self.assertEqual({"rows": 10}, batching.copied({"rows": 10}))

    def test_errors(self):
        self.assertRaises(ValueError, batching.width_of, 3)
