"""The sleep transformation, and cancelling a run that is blocked."""
import contextlib
import time

from tensorflow.python.data.experimental.ops import testing as sleep
from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import dtypes
from tensorflow.python.framework import errors
from tensorflow.python.ops import data_flow_ops
from tensorflow.python.platform import test
import tensorflow as tf
from tensorflow.python.eager import context
from tensorflow.python import tf2


@contextlib.contextmanager
def _tf1_graph_mode():
  """Runs a test as TensorFlow 1 did, and restores TensorFlow 2 after it."""
  v1 = tf.compat.v1
  with contextlib.ExitStack() as stack:
    if not v1.control_flow_v2_enabled():  # Already switched.
      yield
      return
    graph = v1.get_default_graph()
    if graph.seed is None:
      graph.seed = v1.get_seed(None)[0]  # The seed that setUp gave.
    stack.enter_context(context.graph_mode())
    # New threads start in the default mode.
    stack.callback(setattr, context, "default_execution_mode", context.default_execution_mode)
    context.default_execution_mode = context.GRAPH_MODE
    # Otherwise a traced function would create its variables eagerly.
    switches = context.context().context_switches
    stack.callback(setattr, switches, "stack", switches.stack)
    switches.stack = []
    tf2.disable()  # Keras and tf.data choose by this.
    stack.callback(tf2.enable)
    v1.disable_control_flow_v2()
    stack.callback(v1.enable_control_flow_v2)
    v1.disable_resource_variables()
    stack.callback(v1.enable_resource_variables)
    v1.disable_tensor_equality()
    stack.callback(v1.enable_tensor_equality)
    v1.disable_v2_tensorshape()
    stack.callback(v1.enable_v2_tensorshape)
    yield


class SleepTest(test_base.DatasetTestBase):

  @_tf1_graph_mode()
  def testEachElementWaits(self):
    pause_us = 5000
    dataset = dataset_ops.Dataset.range(4).apply(sleep.sleep(pause_us))
    iterator = dataset_ops.make_initializable_iterator(dataset)
    next_element = iterator.get_next()
    with self.cached_session(use_gpu=False):
      self.evaluate(iterator.initializer)
      started = time.time()
      for i in range(4):
        self.assertEqual(i, self.evaluate(next_element))
      waited_long_enough = time.time() - started >= 4 * pause_us / 1e6
      self.assertTrue(waited_long_enough)
      with self.assertRaises(errors.OutOfRangeError):
        self.evaluate(next_element)

  @_tf1_graph_mode()
  def testPrefetchKeepsOrder(self):
    dataset = dataset_ops.Dataset.range(5).apply(sleep.sleep(100)).prefetch(2)
    self.assertDatasetProduces(dataset.batch(2), [[0, 1], [2, 3], [4]])


class CancellationTest(test_base.DatasetTestBase):

  @_tf1_graph_mode()
  def testCloseCancelsBlockedMap(self):
    queue = data_flow_ops.FIFOQueue(2, dtypes.int64, shapes=[[]])
    dataset = dataset_ops.Dataset.range(3).map(lambda n: n + queue.dequeue())
    iterator = dataset_ops.make_initializable_iterator(dataset)
    get_next = iterator.get_next()
    with self.cached_session(use_gpu=False) as sess:
      self.evaluate(iterator.initializer)
      self.evaluate(queue.enqueue(40))
      self.assertEqual(40, self.evaluate(get_next))

      def close_soon():
        time.sleep(1.0)
        sess.close()

      closer = self.checkedThread(close_soon)
      closer.start()
      # The queue is empty now, so only the close can end this run.
      with self.assertRaises(errors.CancelledError):
        self.evaluate(get_next)
      closer.join()

  @_tf1_graph_mode()
  def testBlockedReaderInCheckedThread(self):
    queue = data_flow_ops.FIFOQueue(1, dtypes.int32, shapes=[[]])
    take = queue.dequeue()
    with self.cached_session(use_gpu=False) as sess:
      self.evaluate(queue.enqueue(5))
      self.assertEqual(5, self.evaluate(take))

      def read():
        with self.assertRaises(errors.CancelledError):
          sess.run(take)

      reader = self.checkedThread(target=read)
      reader.start()
      time.sleep(1.0)
      sess.close()
      reader.join()


if __name__ == "__main__":
  test.main()
