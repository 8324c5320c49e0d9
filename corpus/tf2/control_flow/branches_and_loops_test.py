"""Conditionals, loops and functional ops."""

import os
import sys

import tensorflow as tf
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import ops
from tensorflow.python.framework import tensor_shape
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import check_ops
from tensorflow.python.ops import functional_ops
from tensorflow.python.ops import gradients_impl
from tensorflow.python.ops import map_fn
from tensorflow.python.ops import math_ops
from tensorflow.python.ops import state_ops
from tensorflow.python.ops import tensor_array_ops
from tensorflow.python.platform import googletest
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_12c42a_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class BranchTest(test.TestCase):
    def testCondOnConstants(self):
        with self.cached_session(use_gpu=False):
            x = constant_op.constant(-6)
            size = tf.compat.v1.cond(x < 0, lambda: -x, lambda: x)
            self.assertEqual(6, size.eval())

    def testCondOnAFeed(self):
        member = array_ops.placeholder(dtypes.bool, shape=[])
        price = constant_op.constant(80.0)
        due = tf.cond(member, lambda: price * 0.75, lambda: price + 5.0)
        with self.cached_session() as sess:
            self.assertEqual(60.0, sess.run(due, feed_dict={member: True}))
            self.assertEqual(85.0, sess.run(due, feed_dict={member: False}))

    def testOnlyTheTakenBranchAssigns(self):
        hits = tf.compat.v1.Variable(0)
        scored = array_ops.placeholder(dtypes.bool, shape=[])
        tally = tf.compat.v1.cond(
            scored, lambda: state_ops.assign_add(hits, 1), lambda: array_ops.identity(hits)
        )
        with self.cached_session(use_gpu=False) as sess:
            self.evaluate(hits.initializer)
            for outcome in [True, False, True, False]:
                sess.run(tally, {scored: outcome})
            self.assertEqual(2, self.evaluate(hits))

    def testCase(self):
        mark = constant_op.constant(71)
        grade = tf.compat.v1.case(
            [
                (mark >= 90, lambda: constant_op.constant(1)),
                (mark >= 70, lambda: constant_op.constant(2)),
            ],
            default=lambda: constant_op.constant(3),
        )
        with self.cached_session():
            self.assertEqual(2, self.evaluate(grade))

    def testAssertFailsAtRunTime(self):
        amount = array_ops.placeholder(dtypes.float32)
        with ops.control_dependencies([check_ops.assert_positive(amount, message="overdrawn")]):
            checked = array_ops.identity(amount)
        with self.cached_session(use_gpu=False):
            self.assertEqual(2.0, checked.eval({amount: 2.0}))
            with self.assertRaisesOpError("overdrawn"):
                checked.eval({amount: -2.0})


@_tf1_graph_mode_class()
class LoopTest(test.TestCase):
    def testGreatestCommonDivisor(self):
        with self.cached_session(use_gpu=False):
            divisor, _ = tf.while_loop(
                lambda a, b: b > 0,
                lambda a, b: (b, a % b),
                [constant_op.constant(1071), constant_op.constant(462)],
            )
            self.assertEqual(21, self.evaluate(divisor))

    def testGrowingShape(self):
        start = constant_op.constant([1])
        _, powers = tf.while_loop(
            lambda i, row: i < 3,
            lambda i, row: (i + 1, array_ops.concat([row, row[-1:] * 3], 0)),
            [0, start],
            shape_invariants=[tensor_shape.TensorShape([]), tensor_shape.TensorShape([None])],
        )
        self.assertEqual([None], powers.get_shape().as_list())
        with self.cached_session():
            self.assertAllEqual([1, 3, 9, 27], powers.eval())

    def testTensorArray(self):
        squares = tensor_array_ops.TensorArray(dtypes.int32, size=4)
        _, squares = tf.while_loop(
            lambda i, _: i < 4, lambda i, out: (i + 1, out.write(i, i * i)), [0, squares]
        )
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([0, 1, 4, 9], self.evaluate(squares.stack()))

    def testGradientThroughALoop(self):
        x = constant_op.constant(2.0)
        _, fourth = tf.while_loop(
            lambda i, _: i < 2, lambda i, v: (i + 1, math_ops.square(v)), [0, x]
        )
        (slope,) = gradients_impl.gradients(fourth, [x])
        with self.cached_session():
            self.assertEqual([16.0, 32.0], self.evaluate([fourth, slope]))

    def testMapAndScan(self):
        rows = constant_op.constant([[1, 5], [7, 2], [3, 3]])
        peaks = map_fn.map_fn(math_ops.reduce_max, rows)
        running = functional_ops.scan(math_ops.maximum, peaks)
        with self.cached_session():
            self.assertAllEqual([5, 7, 3], peaks.eval())
            self.assertAllEqual([5, 7, 7], running.eval())


if __name__ == "__main__":
    googletest.main()
