"""Sparse tensors."""

import tensorflow as tf


def _ratings():
    # [[0, 4, 0],
    #  [1, 0, 5]]
    return tf.SparseTensor([[0, 1], [1, 0], [1, 2]], [4.0, 1.0, 5.0], [2, 3])


class SparseTest(tf.test.TestCase):
    def testToDense(self):
        with self.test_session():
            dense = tf.sparse_tensor_to_dense(_ratings(), default_value=-1.0)
            self.assertAllEqual([[-1, 4, -1], [1, -1, 5]], dense.eval())

    def testFetchedValue(self):
        with self.test_session() as sess:
            flipped = sess.run(tf.sparse_transpose(_ratings()))
        self.assertAllEqual([[0, 1], [1, 0], [2, 1]], flipped.indices)
        self.assertAllEqual([1.0, 4.0, 5.0], flipped.values)
        self.assertAllEqual([3, 2], flipped.dense_shape)

    def testReduceSum(self):
        with self.test_session() as sess:
            by_row = tf.sparse_reduce_sum(_ratings(), axis=1, keep_dims=True)
            self.assertAllEqual([[4.0], [6.0]], sess.run(by_row))

    def testMatmul(self):
        with self.test_session() as sess:
            product = tf.sparse_tensor_dense_matmul(_ratings(), [[1.0], [10.0], [100.0]])
            self.assertAllEqual([[40.0], [501.0]], sess.run(product))

    def testConcat(self):
        joined = tf.sparse_concat(0, [_ratings(), _ratings()])
        with self.test_session():
            self.assertAllEqual([4, 3], joined.dense_shape.eval())
            self.assertAllEqual([4, 1, 5, 4, 1, 5], joined.values.eval())

    def testPlaceholder(self):
        counts = tf.sparse_placeholder(tf.float32)
        total = tf.sparse_reduce_sum(counts)
        fed = tf.SparseTensorValue([[0, 0], [3, 1]], [2.0, 0.5], [4, 2])
        with self.test_session() as sess:
            self.assertEqual(2.5, sess.run(total, feed_dict={counts: fed}))

    def testStringSplit(self):
        with self.test_session() as sess:
            words = sess.run(tf.string_split(["to be", "or  not to"]))
        self.assertAllEqual([b"to", b"be", b"or", b"not", b"to"], words.values)
        self.assertAllEqual([2, 3], words.dense_shape)

    def testRepeatedIndexIsRefused(self):
        clash = tf.SparseTensor([[1], [1]], [3, 4], [2])
        dense = tf.sparse_tensor_to_dense(clash)
        with self.test_session() as sess:
            with self.assertRaisesOpError("repeated"):
                sess.run(dense)


if __name__ == "__main__":
    tf.test.main()
