"""Cutting, joining and reordering tensors."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_5f21e2_support import _tf1_graph_mode

GRID = np.arange(12, dtype=np.float32).reshape(3, 4)


class IndexingTest(tf.test.TestCase):
    def check(self, expected, tensor):
        with self.cached_session():
            self.assertAllEqual(expected, self.evaluate(tensor))

    def testTranspose(self):
        self.check(GRID.T, tf.transpose(tf.convert_to_tensor(GRID), perm=[1, 0]))

    @_tf1_graph_mode()
    def testTransposeOfEachMatrix(self):
        self.check([GRID.T, GRID.T], tf.linalg.matrix_transpose(tf.stack([GRID, GRID])))

    def testSplitThenConcatInAnotherOrder(self):
        left, right = tf.split(GRID, 2, axis=1)
        self.check(GRID[:, [2, 3, 0, 1]], tf.concat([right, left], 1))

    def testGatherRepeatsRows(self):
        self.check(GRID[[2, 2, 0]], tf.gather(GRID, [2, 2, 0]))

    def testGatherSingleCells(self):
        self.check([1, 11], tf.gather_nd(GRID, [[0, 1], [2, 3]]))

    def testSliceToTheEnd(self):
        self.check(GRID[1:, 1:3], tf.slice(GRID, [1, 1], [-1, 2]))

    def testEllipsis(self):
        with self.cached_session():
            self.assertAllEqual(GRID[..., 0], self.evaluate(tf.identity(GRID))[..., 0])

    def testTile(self):
        self.check([1, 2, 1, 2], tf.tile([1, 2], [2]))

    @_tf1_graph_mode()
    def testBroadcast(self):
        self.check([[1, 2], [1, 2]], tf.broadcast_to([1, 2], [2, 2]))

    def testReverseRows(self):
        self.check(GRID[::-1], tf.reverse(GRID, [0]))

    @_tf1_graph_mode()
    def testMaskedRows(self):
        self.check(GRID[[0, 2]], tf.boolean_mask(GRID, [True, False, True]))

    def testWhereWithAVectorPicksRows(self):
        square = tf.constant([[1.0, 2.0], [3.0, 4.0]])
        self.check([[1, 2], [1, 1]],
                   tf.compat.v1.where([True, False], square, tf.ones_like(square)))

    def testOneHotOfAnUnknownClassIsEmpty(self):
        self.check([[0, 1], [0, 0]], tf.one_hot([1, -1], 2))

    def testSequenceMask(self):
        self.check([[True, False], [True, True]], tf.sequence_mask([1, 2]))

    @_tf1_graph_mode()
    def testTopTwo(self):
        self.check([1, 2], tf.nn.top_k([3.0, 9.0, 5.0], 2).indices)

    @_tf1_graph_mode()
    def testSizeAndRankOfWhatIsFed(self):
        fed = tf.compat.v1.placeholder(tf.float32)
        with self.cached_session(use_gpu=False) as sess:
            self.assertEqual([12, 2], sess.run([tf.size(fed), tf.rank(fed)], {fed: GRID}))

    @_tf1_graph_mode()
    def testStaticShapesMerge(self):
        merged = tf.TensorShape([None, 4]).merge_with(tf.TensorShape([3, None]))
        self.assertEqual([3, 4], [tf.compat.dimension_value(dimension) for dimension in merged])

    @_tf1_graph_mode()
    def testHalfOfADimension(self):
        width = tf.constant(GRID).get_shape()[1]
        self.check([0, 0], tf.zeros([width // 2]))

    @_tf1_graph_mode()
    def testCastsCutTowardsZero(self):
        self.check([-1, 1], tf.cast([-1.7, 1.7], tf.int32, name="ToInt32"))
        self.check([3], tf.cast([3.9], tf.int64, name="ToInt64"))

    @_tf1_graph_mode()
    def testNarrowTypes(self):
        self.check([200], tf.cast([200], tf.uint8))
        self.check([2048], tf.cast([2049.0], tf.float16))
        self.assertIsInstance(tf.dtypes.int32, tf.DType)
        self.assertEqual(4, tf.dtypes.float32.size)
