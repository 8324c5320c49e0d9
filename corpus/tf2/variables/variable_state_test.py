"""Variables and the ops that change them."""

from __future__ import absolute_import
from __future__ import division
from __future__ import print_function

import os
import sys

import tensorflow as tf
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors_impl
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import control_flow_ops
from tensorflow.python.ops import state_ops
from tensorflow.python.ops import variables
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_99a89e_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class VariableStateTest(test.TestCase):
    def testInitialValue(self):
        with self.cached_session(use_gpu=False):
            stock = tf.compat.v1.Variable([[4, 0], [1, 9]], name="stock")
            variables.global_variables_initializer().run()
            self.assertAllEqual([[4, 0], [1, 9]], stock.eval())

    def testAssignWhereItIsRun(self):
        with self.cached_session(use_gpu=False):
            level = tf.compat.v1.Variable(10.0)
            self.evaluate(level.initializer)
            self.evaluate(state_ops.assign_sub(level, 2.5))
            self.assertEqual(7.5, self.evaluate(level))

    def testOneOpRunManyTimes(self):
        savings = tf.compat.v1.Variable(100.0)
        compound = state_ops.assign(savings, savings * 1.5)
        with self.cached_session(use_gpu=False):
            self.evaluate(variables.global_variables_initializer())
            for _ in range(3):
                self.evaluate(compound)
            self.assertEqual(337.5, self.evaluate(savings))

    def testOpThatNeverRuns(self):
        score = tf.compat.v1.Variable(8)
        reset = state_ops.assign(score, 0)
        with self.cached_session():
            self.evaluate(score.initializer)
            self.assertEqual(8, self.evaluate(score))
        self.assertEqual(dtypes.int32, reset.dtype.base_dtype)

    def testUninitializedRead(self):
        pending = tf.compat.v1.Variable([1.0], name="pending")
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([b"pending"], self.evaluate(variables.report_uninitialized_variables()))
            with self.assertRaises(errors_impl.FailedPreconditionError):
                self.evaluate(pending)

    def testScatter(self):
        with self.cached_session(use_gpu=False):
            bins = tf.compat.v1.Variable(array_ops.zeros([4], dtypes.int32))
            self.evaluate(bins.initializer)
            self.evaluate(state_ops.scatter_add(bins, [1, 3, 1], [5, 2, 1]))
            self.evaluate(state_ops.scatter_update(bins, [0], [7]))
            self.assertAllEqual([7, 6, 0, 2], self.evaluate(bins))

    def testControlDependencies(self):
        visits = tf.compat.v1.Variable(0)
        with ops.control_dependencies([state_ops.assign_add(visits, 1)]):
            page = array_ops.identity(constant_op.constant("home"))
        with self.cached_session():
            visits.initializer.run()
            self.assertEqual(b"home", page.eval())
            self.assertEqual(b"home", page.eval())
            self.assertEqual(2, visits.eval())

    def testGroupedUpdates(self):
        low, high = tf.compat.v1.Variable(0), tf.compat.v1.Variable(10)
        narrow = control_flow_ops.group(low.assign_add(1), high.assign_sub(2))
        with self.cached_session():
            self.evaluate(variables.variables_initializer([low, high]))
            narrow.run()
            narrow.run()
            self.assertEqual([2, 6], self.evaluate([low, high]))

    def testAssignMayChangeShape(self):
        history = tf.compat.v1.Variable([1], validate_shape=False)
        grow = state_ops.assign(history, [1, 2, 3], validate_shape=False)
        with self.cached_session():
            self.evaluate(history.initializer)
            self.evaluate(grow)
            self.assertAllEqual([1, 2, 3], self.evaluate(history))


if __name__ == "__main__":
    test.main()
