"""A CriticalSection around a counter, in graphs and eagerly."""

import os
import sys

from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.eager import context
from tensorflow.python.framework import constant_op
from tensorflow.python.framework import ops
from tensorflow.python.framework import test_util
from tensorflow.python.ops import array_ops
from tensorflow.python.ops import critical_section_ops
from tensorflow.python.ops import resource_variable_ops
from tensorflow.python.platform import test

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_50b455_support import _tf1_graph_mode, _tf1_graph_mode_class


def _take_ticket(counter):
    """Reads the counter and then raises it, which is not atomic by itself."""
    ticket = array_ops.identity(counter.read_value())
    with ops.control_dependencies([ticket]):
        raised = counter.assign(ticket + 1)
    with ops.control_dependencies([raised]):
        return array_ops.identity(ticket)


@_tf1_graph_mode_class()
class LockedCounterTest(test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def testInsideDatasetMap(self):
        section = critical_section_ops.CriticalSection()
        counter = resource_variable_ops.ResourceVariable(50)
        dataset = dataset_ops.Dataset.range(3).map(
            lambda _: section.execute(lambda: _take_ticket(counter))
        )

        if context.executing_eagerly():
            tickets = [ticket.numpy() for ticket in dataset]
        else:
            iterator = dataset_ops.make_initializable_iterator(dataset)
            get_next = iterator.get_next()
            self.evaluate([counter.initializer, iterator.initializer])
            tickets = [self.evaluate(get_next) for _ in range(3)]
        self.assertEqual([50, 51, 52], tickets)

    def testParallelMapLosesNoUpdate(self):
        section = critical_section_ops.CriticalSection()
        counter = resource_variable_ops.ResourceVariable(0)
        dataset = dataset_ops.Dataset.range(16).map(
            lambda _: section.execute(lambda: _take_ticket(counter)), num_parallel_calls=4
        )
        # The order of the tickets varies; their sum does not.
        total = dataset.reduce(0, lambda so_far, ticket: so_far + ticket)
        with self.cached_session():
            self.evaluate(counter.initializer)
            self.assertEqual(120, self.evaluate(total))
            self.assertEqual(16, self.evaluate(counter))

    def testSectionRunsOnEachFetch(self):
        section = critical_section_ops.CriticalSection(name="till")
        counter = resource_variable_ops.ResourceVariable(7)
        ticket = section.execute(lambda: _take_ticket(counter))
        with self.cached_session(use_gpu=False):
            self.evaluate(counter.initializer)
            self.assertEqual([7, 8, 9], [self.evaluate(ticket) for _ in range(3)])


class ModeBranchTest(test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def testValueInEitherMode(self):
        doubled = constant_op.constant([1.5, -2.0]) * 2.0
        if context.executing_eagerly():
            got = doubled.numpy()
        else:
            with self.cached_session():
                got = self.evaluate(doubled)
        self.assertAllEqual([3.0, -4.0], got)

    @_tf1_graph_mode()
    def testInitializerOnlyInGraphs(self):
        level = resource_variable_ops.ResourceVariable([2, 4])
        if not context.executing_eagerly():
            self.evaluate(level.initializer)
        self.evaluate(level.assign_sub([1, 1]))
        self.assertAllEqual([1, 3], self.evaluate(level))

    @_tf1_graph_mode()
    def testBestDevice(self):
        device = "/gpu:0" if test_util.is_gpu_available() else "/cpu:0"
        with self.cached_session(use_gpu=True):
            with ops.device(device):
                flipped = array_ops.reverse_v2(constant_op.constant([1.0, 2.0, 3.0]), [0])
            self.assertAllEqual([3.0, 2.0, 1.0], self.evaluate(flipped))

    @_tf1_graph_mode()
    def testForcedOntoGpu(self):
        if not test.is_gpu_available(cuda_only=True):
            self.skipTest("needs a GPU")
        with self.cached_session(force_gpu=True):
            self.assertAllEqual([4.0, 9.0], (constant_op.constant([2.0, 3.0]) ** 2).eval())


if __name__ == "__main__":
    test.main()
