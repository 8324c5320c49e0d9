"""Fetching tensors as session handles and feeding them back."""

from __future__ import absolute_import
from __future__ import division
from __future__ import print_function

import os
import sys

import tensorflow as tf
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import math_ops
from tensorflow.python.ops import session_ops
from tensorflow.python.ops import state_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_eb1e51_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class HandleFetchTest(test.TestCase):
    def testFetchThenFeed(self):
        with self.cached_session(use_gpu=False) as sess:
            area = math_ops.multiply(constant_op.constant(12), 7)
            stored = self.evaluate(session_ops.get_session_handle(area))

            slot, value = session_ops.get_session_tensor(stored.handle, dtypes.int32)
            volume = value * 3
            self.assertEqual(252, sess.run(volume, feed_dict={slot: stored.handle}))

    def testEvalReadsTheStoredValue(self):
        with self.cached_session(use_gpu=False):
            ramp = math_ops.range(2, 11, 4)
            stored = self.evaluate(session_ops.get_session_handle(ramp))
            self.assertAllEqual([2, 6, 10], stored.eval())

    def testHandleAndValueInOneRun(self):
        with self.cached_session(use_gpu=False):
            prices = constant_op.constant([1.5, 2.25])
            handle_op = session_ops.get_session_handle(prices * 2.0)
            stored, total = self.evaluate([handle_op, math_ops.reduce_sum(prices)])
            self.assertAllClose([3.0, 4.5], stored.eval())
            self.assertAllClose(3.75, total)

    def testForLoop(self):
        with self.cached_session(use_gpu=False) as sess:
            state = self.evaluate(
                session_ops.get_session_handle(constant_op.constant(1)))
            slot, value = session_ops.get_session_tensor(state.handle, dtypes.int32)
            step = session_ops.get_session_handle(2 * value + 1)
            for _ in range(9):
                # The value stays in the session between runs.
                state = sess.run(step, feed_dict={slot: state.handle})
            self.assertEqual(1023, state.eval())

    def testWhileLoop(self):
        with self.cached_session(use_gpu=False) as sess:
            state = self.evaluate(
                session_ops.get_session_handle(constant_op.constant(1000)))
            slot, value = session_ops.get_session_tensor(state.handle, dtypes.int32)
            too_large = math_ops.greater(value, 10)
            shrink = session_ops.get_session_handle(value // 3)
            rounds = 0
            while sess.run(too_large, feed_dict={slot: state.handle}):
                state = sess.run(shrink, feed_dict={slot: state.handle})
                rounds += 1
            self.assertEqual(5, rounds)
            self.assertEqual(4, state.eval())

    def testConditional(self):
        with self.cached_session(use_gpu=False) as sess:
            start = constant_op.constant(27)
            is_odd, stored = self.evaluate(
                [math_ops.equal(start % 2, 1), session_ops.get_session_handle(start)]
            )
            slot, value = session_ops.get_session_tensor(stored.handle, dtypes.int32)
            if is_odd:
                following = 3 * value + 1
            else:
                following = value // 2
            self.assertEqual(82, sess.run(following, {slot: stored.handle}))

    def testHandleFedInPlaceOfATensor(self):
        with self.cached_session(use_gpu=False) as sess:
            width = constant_op.constant(2.0)
            perimeter = 4.0 * width
            stored = self.evaluate(session_ops.get_session_handle(width + 3.5))
            self.assertAllClose(22.0, sess.run(perimeter, feed_dict={width: stored}))
            self.assertAllClose(8.0, self.evaluate(perimeter))

    def testTwoHandlesSwapped(self):
        with self.cached_session(use_gpu=False) as sess:
            left = array_ops.placeholder(dtypes.float32)
            right = array_ops.placeholder(dtypes.float32)
            ratio = math_ops.div(left, right)
            eight = self.evaluate(
                session_ops.get_session_handle(constant_op.constant(8.0)))
            two = self.evaluate(
                session_ops.get_session_handle(constant_op.constant(2.0)))
            self.assertAllClose(4.0, sess.run(ratio, {left: eight, right: two}))
            self.assertAllClose(0.25, sess.run(ratio, {left: two, right: eight}))

    def testHandleOfAComputedVariableValue(self):
        with self.cached_session(use_gpu=False):
            balance = tf.compat.v1.Variable(40.0)
            snapshot = session_ops.get_session_handle(balance * 2.0)
            deposit = state_ops.assign_add(balance, 2.0)
            self.evaluate(balance.initializer)
            before = self.evaluate(snapshot)
            self.evaluate(deposit)
            after = self.evaluate(snapshot)
            self.assertAllClose(80.0, before.eval())
            self.assertAllClose(84.0, after.eval())


if __name__ == "__main__":
    test.main()
