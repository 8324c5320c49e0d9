"""One-shot, initializable, reinitializable and feedable iterators."""

from __future__ import absolute_import
from __future__ import division
from __future__ import print_function

import numpy as np

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.data.ops import iterator_ops
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import math_ops
from tensorflow.python.platform import test


class IteratorKindsTest(test.TestCase):
    def testOneShot(self):
        dataset = dataset_ops.Dataset.range(2, 12, 3).map(lambda n: n * 10)
        get_next = dataset.make_one_shot_iterator().get_next()
        with self.test_session() as sess:
            for expected in (20, 50, 80, 110):
                self.assertEqual(expected, sess.run(get_next))
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(get_next)

    def testOneShotOverTuples(self):
        lengths = np.array([3, 1, 2], dtype=np.int64)
        words = np.array([b"cat", b"a", b"of"])
        iterator = dataset_ops.Dataset.from_tensor_slices((lengths, words)).make_one_shot_iterator()
        get_next = iterator.get_next()
        with self.cached_session() as sess:
            for i in range(3):
                length, word = sess.run(get_next)
                self.assertEqual(lengths[i], length)
                self.assertEqual(words[i], word)

    def testInitializable(self):
        dataset = dataset_ops.Dataset.range(7).filter(lambda n: math_ops.equal(n % 3, 0))
        iterator = dataset.make_initializable_iterator()
        init_op = iterator.initializer
        get_next = iterator.get_next()
        with self.test_session() as sess:
            sess.run(init_op)
            self.assertEqual([0, 3, 6], [sess.run(get_next) for _ in range(3)])
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(get_next)

    def testInitializerRestarts(self):
        stop = array_ops.placeholder(dtypes.int64, shape=[])
        iterator = dataset_ops.Dataset.range(stop).batch(3).make_initializable_iterator()
        get_next = iterator.get_next()
        with self.test_session() as sess:
            sess.run(iterator.initializer, feed_dict={stop: 5})
            self.assertAllEqual([0, 1, 2], sess.run(get_next))
            sess.run(iterator.initializer, feed_dict={stop: 2})
            self.assertAllEqual([0, 1], sess.run(get_next))
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(get_next)

    def testReadBeforeInitializer(self):
        iterator = dataset_ops.Dataset.range(4, 6).make_initializable_iterator()
        get_next = iterator.get_next()
        with self.test_session() as sess:
            with self.assertRaises(errors.FailedPreconditionError):
                sess.run(get_next)
            sess.run(iterator.initializer)
            self.assertEqual(4, sess.run(get_next))

    def testReinitializable(self):
        training = dataset_ops.Dataset.range(100, 104).batch(2)
        validation = dataset_ops.Dataset.range(3).batch(3)
        iterator = iterator_ops.Iterator.from_structure(
            training.output_types, training.output_shapes
        )
        use_training = iterator.make_initializer(training)
        use_validation = iterator.make_initializer(validation)
        batch = iterator.get_next()
        with self.test_session() as sess:
            for _ in range(2):
                sess.run(use_training)
                self.assertAllEqual([100, 101], sess.run(batch))
                sess.run(use_validation)
                self.assertAllEqual([0, 1, 2], sess.run(batch))
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(batch)

    def testFeedable(self):
        evens = dataset_ops.Dataset.range(0, 6, 2)
        odds = dataset_ops.Dataset.range(1, 4, 2)
        choice = array_ops.placeholder(dtypes.string, shape=[])
        get_next = iterator_ops.Iterator.from_string_handle(
            choice, evens.output_types, evens.output_shapes
        ).get_next()
        with self.test_session() as sess:
            even_handle = sess.run(evens.make_one_shot_iterator().string_handle())
            odd_handle = sess.run(odds.make_one_shot_iterator().string_handle())
            # Each iterator keeps its own position.
            for expected in range(5):
                handle = odd_handle if expected % 2 else even_handle
                self.assertEqual(expected, sess.run(get_next, {choice: handle}))
            with self.assertRaises(errors.OutOfRangeError):
                sess.run(get_next, {choice: odd_handle})

    def testOneRunAdvancesOnce(self):
        item = dataset_ops.Dataset.range(1, 5).make_one_shot_iterator().get_next()
        doubled, negated = item * 2, -item
        with self.test_session() as sess:
            self.assertEqual([2, -1], sess.run([doubled, negated]))
            self.assertEqual(4, sess.run(doubled))
            self.assertEqual(-3, sess.run(negated))

    def testOneShotRestartsInANewSession(self):
        with ops.Graph().as_default() as g:
            item = dataset_ops.Dataset.range(8, 20).make_one_shot_iterator().get_next()
        for _ in range(2):
            with self.test_session(graph=g) as sess:
                self.assertEqual(8, sess.run(item))
                self.assertEqual(9, sess.run(item))

    def testStructureProperties(self):
        dataset = dataset_ops.Dataset.from_tensor_slices(
            {"id": np.arange(6, dtype=np.int32), "point": np.zeros([6, 2], dtype=np.float32)}
        ).batch(4)
        self.assertEqual({"id": dtypes.int32, "point": dtypes.float32}, dataset.output_types)
        self.assertEqual([None, 2], dataset.output_shapes["point"].as_list())
        self.assertIs(ops.Tensor, dataset.output_classes["id"])


if __name__ == "__main__":
    test.main()
