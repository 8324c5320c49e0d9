"""One-shot, initializable, reinitializable and feedable iterators."""

from __future__ import absolute_import
from __future__ import division
from __future__ import print_function

import os
import sys

import numpy as np
import tensorflow as tf

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.data.ops import iterator_ops
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import math_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_931304_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class IteratorKindsTest(test.TestCase):
    def testOneShot(self):
        dataset = dataset_ops.Dataset.range(2, 12, 3).map(lambda n: n * 10)
        get_next = dataset_ops.make_one_shot_iterator(dataset).get_next()
        with self.cached_session(use_gpu=False):
            for expected in (20, 50, 80, 110):
                self.assertEqual(expected, self.evaluate(get_next))
            with self.assertRaises(errors.OutOfRangeError):
                self.evaluate(get_next)

    def testOneShotOverTuples(self):
        lengths = np.array([3, 1, 2], dtype=np.int64)
        words = np.array([b"cat", b"a", b"of"])
        iterator = dataset_ops.make_one_shot_iterator(
            dataset_ops.Dataset.from_tensor_slices((lengths, words)))
        get_next = iterator.get_next()
        with self.cached_session(use_gpu=False):
            for i in range(3):
                length, word = self.evaluate(get_next)
                self.assertEqual(lengths[i], length)
                self.assertEqual(words[i], word)

    def testInitializable(self):
        dataset = dataset_ops.Dataset.range(7).filter(lambda n: math_ops.equal(n % 3, 0))
        iterator = dataset_ops.make_initializable_iterator(dataset)
        init_op = iterator.initializer
        get_next = iterator.get_next()
        with self.cached_session(use_gpu=False):
            self.evaluate(init_op)
            self.assertEqual([0, 3, 6], [self.evaluate(get_next) for _ in range(3)])
            with self.assertRaises(errors.OutOfRangeError):
                self.evaluate(get_next)

    def testInitializerRestarts(self):
        stop = array_ops.placeholder(dtypes.int64, shape=[])
        iterator = dataset_ops.make_initializable_iterator(dataset_ops.Dataset.range(stop).batch(3))
        get_next = iterator.get_next()
        with self.cached_session(use_gpu=False) as sess:
            sess.run(iterator.initializer, feed_dict={stop: 5})
            self.assertAllEqual([0, 1, 2], self.evaluate(get_next))
            sess.run(iterator.initializer, feed_dict={stop: 2})
            self.assertAllEqual([0, 1], self.evaluate(get_next))
            with self.assertRaises(errors.OutOfRangeError):
                self.evaluate(get_next)

    def testReadBeforeInitializer(self):
        iterator = dataset_ops.make_initializable_iterator(dataset_ops.Dataset.range(4, 6))
        get_next = iterator.get_next()
        with self.cached_session(use_gpu=False):
            with self.assertRaises(errors.FailedPreconditionError):
                self.evaluate(get_next)
            self.evaluate(iterator.initializer)
            self.assertEqual(4, self.evaluate(get_next))

    def testReinitializable(self):
        training = dataset_ops.Dataset.range(100, 104).batch(2)
        validation = dataset_ops.Dataset.range(3).batch(3)
        iterator = iterator_ops.Iterator.from_structure(
            dataset_ops.get_legacy_output_types(training),
            dataset_ops.get_legacy_output_shapes(training)
        )
        use_training = iterator.make_initializer(training)
        use_validation = iterator.make_initializer(validation)
        batch = iterator.get_next()
        with self.cached_session(use_gpu=False):
            for _ in range(2):
                self.evaluate(use_training)
                self.assertAllEqual([100, 101], self.evaluate(batch))
                self.evaluate(use_validation)
                self.assertAllEqual([0, 1, 2], self.evaluate(batch))
            with self.assertRaises(errors.OutOfRangeError):
                self.evaluate(batch)

    def testFeedable(self):
        evens = dataset_ops.Dataset.range(0, 6, 2)
        odds = dataset_ops.Dataset.range(1, 4, 2)
        choice = array_ops.placeholder(dtypes.string, shape=[])
        get_next = iterator_ops.Iterator.from_string_handle(
            choice, dataset_ops.get_legacy_output_types(evens),
            dataset_ops.get_legacy_output_shapes(evens)
        ).get_next()
        with self.cached_session(use_gpu=False) as sess:
            even_handle = self.evaluate(dataset_ops.make_one_shot_iterator(evens).string_handle())
            odd_handle = self.evaluate(dataset_ops.make_one_shot_iterator(odds).string_handle())
            # Each iterator keeps its own position.
            for expected in range(5):
                handle = odd_handle if expected % 2 else even_handle
                self.assertEqual(expected, sess.run(get_next, {choice: handle}))
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(get_next, {choice: odd_handle})

    def testOneRunAdvancesOnce(self):
        item = dataset_ops.make_one_shot_iterator(dataset_ops.Dataset.range(1, 5)).get_next()
        doubled, negated = item * 2, -item
        with self.cached_session():
            self.assertEqual([2, -1], self.evaluate([doubled, negated]))
            self.assertEqual(4, self.evaluate(doubled))
            self.assertEqual(-3, self.evaluate(negated))

    def testOneShotRestartsInANewSession(self):
        with ops.Graph().as_default() as g:
            item = dataset_ops.make_one_shot_iterator(dataset_ops.Dataset.range(8, 20)).get_next()
        for _ in range(2):
            with self.session(graph=g):
                self.assertEqual(8, self.evaluate(item))
                self.assertEqual(9, self.evaluate(item))

    def testStructureProperties(self):
        dataset = dataset_ops.Dataset.from_tensor_slices(
            {"id": np.arange(6, dtype=np.int32), "point": np.zeros([6, 2], dtype=np.float32)}
        ).batch(4)
        self.assertEqual({"id": dtypes.int32, "point": dtypes.float32},
                         dataset_ops.get_legacy_output_types(dataset))
        self.assertEqual([None, 2],
                         dataset_ops.get_legacy_output_shapes(dataset)["point"].as_list())
        self.assertIs(tf.Tensor, dataset_ops.get_legacy_output_classes(dataset)["id"])


if __name__ == "__main__":
    test.main()
