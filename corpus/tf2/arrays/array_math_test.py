"""Plain array and math ops, through the private modules."""

import os
import sys

import numpy as np
import tensorflow as tf

from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import test_util
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import linalg_ops
from tensorflow.python.ops import math_ops
from tensorflow.python.ops import nn_ops
from tensorflow.python.ops import string_ops
from tensorflow.python.platform import googletest

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_5f21e2_support import _tf1_graph_mode


class ArrayMathTest(test_util.TensorFlowTestCase):
    def testStackAndUnstack(self):
        with self.cached_session():
            pairs = tf.stack([[1, 2, 3], [4, 5, 6]], axis=1)
            first, _, last = self.evaluate(tf.unstack(pairs))
        self.assertAllEqual([1, 4], first)
        self.assertAllEqual([3, 6], last)

    @_tf1_graph_mode()
    def testCumulativeSumInEachDtype(self):
        for dtype in [np.int32, np.int64, np.float32, np.float64]:
            values = np.array([3, 1, 4, 1], dtype=dtype)
            with self.cached_session(use_gpu=True):
                got = math_ops.cumsum(values, exclusive=True).eval()
            self.assertEqual(dtype, got.dtype)
            self.assertAllEqual([0, 3, 4, 8], got)

    def testSegmentMean(self):
        with self.cached_session():
            means = math_ops.segment_mean([2.0, 4.0, 9.0, 1.0, 2.0], [0, 0, 1, 2, 2])
            self.assertAllClose([3.0, 9.0, 1.5], self.evaluate(means))

    @_tf1_graph_mode()
    def testSolve(self):
        matrix = constant_op.constant([[2.0, 1.0], [1.0, 3.0]], dtypes.float64)
        with self.session(use_gpu=False):
            solution = self.evaluate(linalg_ops.matrix_solve(matrix, [[4.0], [7.0]]))
        np.testing.assert_allclose(solution, [[1.0], [2.0]], rtol=1e-9)

    @_tf1_graph_mode()
    def testTopK(self):
        with self.cached_session(use_gpu=False):
            best = self.evaluate(nn_ops.top_k([0.1, 0.9, 0.4, 0.7], k=2))
        self.assertAllClose([0.9, 0.7], best.values)
        self.assertAllEqual([1, 3], best.indices)

    def testFetchADict(self):
        scores = constant_op.constant([[2, 8], [6, 4]])
        with self.cached_session():
            got = self.evaluate(
                {
                    "winner": math_ops.argmax(scores, dimension=1),
                    "total": math_ops.reduce_sum(scores),
                }
            )
        self.assertAllEqual([1, 0], got["winner"])
        self.assertEqual(20, got["total"])

    @_tf1_graph_mode()
    def testJoinStrings(self):
        with self.cached_session(use_gpu=False):
            labels = string_ops.string_join([["row", "col"], string_ops.as_string([3, 12])], "=")
            self.assertAllEqual([b"row=3", b"col=12"], labels.eval())

    @_tf1_graph_mode()
    def testFedMask(self):
        lengths = array_ops.placeholder(dtypes.int32, [None])
        mask = array_ops.sequence_mask(lengths, maxlen=3, dtype=dtypes.float32)
        with self.cached_session() as sess:
            self.assertAllEqual([[1, 0, 0], [1, 1, 1]], sess.run(mask, {lengths: [1, 3]}))

    @_tf1_graph_mode()
    def testShapeErrorWhileBuilding(self):
        with self.assertRaises(ValueError):
            math_ops.matmul(array_ops.ones([2, 3]), array_ops.ones([2, 3]))


if __name__ == "__main__":
    googletest.main()
