"""Variables and the ops that change them."""

from __future__ import absolute_import
from __future__ import division
from __future__ import print_function

from tensorflow.python.framework import constant_op
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors_impl
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import control_flow_ops
from tensorflow.python.ops import state_ops
from tensorflow.python.ops import variables
from tensorflow.python.platform import test


class VariableStateTest(test.TestCase):
    def testInitialValue(self):
        with self.test_session():
            stock = variables.VariableV1([[4, 0], [1, 9]], name="stock")
            variables.global_variables_initializer().run()
            self.assertAllEqual([[4, 0], [1, 9]], stock.eval())

    def testAssignWhereItIsRun(self):
        with self.test_session() as sess:
            level = variables.VariableV1(10.0)
            sess.run(level.initializer)
            sess.run(state_ops.assign_sub(level, 2.5))
            self.assertEqual(7.5, sess.run(level))

    def testOneOpRunManyTimes(self):
        savings = variables.VariableV1(100.0)
        compound = state_ops.assign(savings, savings * 1.5)
        with self.test_session() as sess:
            sess.run(variables.global_variables_initializer())
            for _ in range(3):
                sess.run(compound)
            self.assertEqual(337.5, sess.run(savings))

    def testOpThatNeverRuns(self):
        score = variables.VariableV1(8)
        reset = state_ops.assign(score, 0)
        with self.test_session() as sess:
            sess.run(score.initializer)
            self.assertEqual(8, sess.run(score))
        self.assertEqual(dtypes.int32, reset.dtype.base_dtype)

    def testUninitializedRead(self):
        pending = variables.VariableV1([1.0], name="pending")
        with self.test_session() as sess:
            self.assertAllEqual([b"pending"], sess.run(variables.report_uninitialized_variables()))
            with self.assertRaises(errors_impl.FailedPreconditionError):
                sess.run(pending)

    def testScatter(self):
        with self.test_session() as sess:
            bins = variables.VariableV1(array_ops.zeros([4], dtypes.int32))
            sess.run(bins.initializer)
            sess.run(state_ops.scatter_add(bins, [1, 3, 1], [5, 2, 1]))
            sess.run(state_ops.scatter_update(bins, [0], [7]))
            self.assertAllEqual([7, 6, 0, 2], sess.run(bins))

    def testControlDependencies(self):
        visits = variables.VariableV1(0)
        with ops.control_dependencies([state_ops.assign_add(visits, 1)]):
            page = array_ops.identity(constant_op.constant("home"))
        with self.test_session():
            visits.initializer.run()
            self.assertEqual(b"home", page.eval())
            self.assertEqual(b"home", page.eval())
            self.assertEqual(2, visits.eval())

    def testGroupedUpdates(self):
        low, high = variables.VariableV1(0), variables.VariableV1(10)
        narrow = control_flow_ops.group(low.assign_add(1), high.assign_sub(2))
        with self.test_session() as sess:
            sess.run(variables.variables_initializer([low, high]))
            narrow.run()
            narrow.run()
            self.assertEqual([2, 6], sess.run([low, high]))

    def testAssignMayChangeShape(self):
        history = variables.VariableV1([1], validate_shape=False)
        grow = state_ops.assign(history, [1, 2, 3], validate_shape=False)
        with self.test_session() as sess:
            sess.run(history.initializer)
            sess.run(grow)
            self.assertAllEqual([1, 2, 3], sess.run(history))


if __name__ == "__main__":
    test.main()
