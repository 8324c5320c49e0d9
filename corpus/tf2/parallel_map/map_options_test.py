"""Parallel maps under the options and transformations that change their order or their end."""

import os
import sys

import tensorflow as tf
from tensorflow.python.ops import lookup_ops

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_92c294_support import _tf1_data_order, _tf1_graph_mode_class


@_tf1_graph_mode_class(_tf1_data_order)
class MapOptionsTest(tf.test.TestCase):
    def elements(self, dataset):
        element, found = tf.compat.v1.data.make_one_shot_iterator(dataset).get_next(), []
        with self.cached_session(use_gpu=False):
            while True:
                try:
                    found.append(self.evaluate(element).tolist())
                except tf.errors.OutOfRangeError:
                    return found

    def test_map_and_batch(self):
        fused = tf.data.experimental.map_and_batch(tf.square, 2, num_parallel_calls=2)
        self.assertEqual([[0, 1], [4]], self.elements(tf.data.Dataset.range(3).apply(fused)))

    def test_parallel_interleave_keeps_its_turns(self):
        mixed = tf.data.experimental.parallel_interleave(
            lambda n: tf.data.Dataset.range(n, n + 2), 2)
        self.assertEqual([0, 5, 1, 6], self.elements(tf.data.Dataset.range(0, 6, 5).apply(mixed)))

    def test_bad_elements_are_dropped(self):
        numbers = tf.data.Dataset.from_tensor_slices(["1", "x", "3"]).map(
            tf.compat.v1.string_to_number, 2)
        self.assertEqual([1, 3], self.elements(numbers.apply(tf.data.experimental.ignore_errors())))

    def test_without_tuning(self):
        options = tf.data.Options()
        options.autotune.enabled = False
        doubled = tf.data.Dataset.range(3).map(lambda n: 2 * n, 3).with_options(options)
        self.assertEqual([0, 2, 4], self.elements(doubled))

    def test_each_shuffled_epoch_is_whole(self):
        found = self.elements(tf.data.Dataset.range(4).shuffle(4, seed=1).repeat(2).map(tf.abs, 2))
        self.assertEqual([[0, 1, 2, 3]] * 2, [sorted(found[:4]), sorted(found[4:])])

    def test_python_in_several_threads(self):
        def tripled(n):
            return tf.compat.v1.py_func(lambda x: 3 * x, [n], tf.int64)

        self.assertEqual([0, 3, 6, 9], self.elements(tf.data.Dataset.range(4).map(tripled, 4)))

    def test_a_table_is_shared(self):
        table = lookup_ops.index_table_from_tensor(["a", "b"])
        words = tf.data.Dataset.from_tensors(["b", "z"]).map(table.lookup, 2)
        iterator = tf.compat.v1.data.Iterator.from_structure(
            tf.compat.v1.data.get_output_types(words))
        with self.cached_session(use_gpu=False):
            self.evaluate([tf.compat.v1.tables_initializer(), iterator.make_initializer(words)])
            self.assertAllEqual([1, -1], self.evaluate(iterator.get_next()))
