"""Sparse tensors."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_ed3a63_support import _tf1_graph_mode_class


def _ratings():
    # [[0, 4, 0],
    #  [1, 0, 5]]
    return tf.SparseTensor([[0, 1], [1, 0], [1, 2]], [4.0, 1.0, 5.0], [2, 3])


@_tf1_graph_mode_class()
class SparseTest(tf.test.TestCase):
    def testToDense(self):
        with self.cached_session(use_gpu=False):
            dense = tf.sparse.to_dense(_ratings(), default_value=-1.0)
            self.assertAllEqual([[-1, 4, -1], [1, -1, 5]], dense.eval())

    def testFetchedValue(self):
        with self.cached_session(use_gpu=False):
            flipped = self.evaluate(tf.sparse.transpose(_ratings()))
        self.assertAllEqual([[0, 1], [1, 0], [2, 1]], flipped.indices)
        self.assertAllEqual([1.0, 4.0, 5.0], flipped.values)
        self.assertAllEqual([3, 2], flipped.dense_shape)

    def testReduceSum(self):
        with self.cached_session(use_gpu=False):
            by_row = tf.sparse.reduce_sum(_ratings(), axis=1, keepdims=True)
            self.assertAllEqual([[4.0], [6.0]], self.evaluate(by_row))

    def testMatmul(self):
        with self.cached_session(use_gpu=False):
            product = tf.sparse.sparse_dense_matmul(_ratings(), [[1.0], [10.0], [100.0]])
            self.assertAllEqual([[40.0], [501.0]], self.evaluate(product))

    def testConcat(self):
        joined = tf.compat.v1.sparse_concat(0, [_ratings(), _ratings()])
        with self.cached_session():
            self.assertAllEqual([4, 3], joined.dense_shape.eval())
            self.assertAllEqual([4, 1, 5, 4, 1, 5], joined.values.eval())

    def testPlaceholder(self):
        counts = tf.compat.v1.sparse_placeholder(tf.float32)
        total = tf.sparse.reduce_sum(counts)
        fed = tf.compat.v1.SparseTensorValue(
            [[0, 0], [3, 1]], [2.0, 0.5], [4, 2])
        with self.cached_session() as sess:
            self.assertEqual(2.5, sess.run(total, feed_dict={counts: fed}))

    def testStringSplit(self):
        with self.cached_session(use_gpu=False):
            words = self.evaluate(
                tf.compat.v1.string_split(["to be", "or  not to"]))
        self.assertAllEqual([b"to", b"be", b"or", b"not", b"to"], words.values)
        self.assertAllEqual([2, 3], words.dense_shape)

    def testRepeatedIndexIsRefused(self):
        clash = tf.SparseTensor([[1], [1]], [3, 4], [2])
        dense = tf.sparse.to_dense(clash)
        with self.cached_session(use_gpu=False):
            with self.assertRaisesOpError("repeated"):
                self.evaluate(dense)


if __name__ == "__main__":
    tf.test.main()
