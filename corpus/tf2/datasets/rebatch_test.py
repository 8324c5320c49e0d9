"""Splitting global batches between replicas."""
import contextlib
from tensorflow.python.data.experimental.ops import distribute
from tensorflow.python.data.kernel_tests import test_base
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import errors
from tensorflow.python.platform import test
import tensorflow as tf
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
    stack.enter_context(graph.as_default())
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


def _shape_of(dataset):
  return dataset_ops.get_legacy_output_shapes(dataset).as_list()


class RebatchTest(test_base.DatasetTestBase):

  @_tf1_graph_mode()
  def testEvenSplit(self):
    dataset = dataset_ops.Dataset.range(12).batch(6, drop_remainder=True)
    split = distribute._LegacyRebatchDataset(dataset, num_replicas=3)
    self.assertEqual([2], _shape_of(split))
    self.assertDatasetProduces(split, [[n, n + 1] for n in range(0, 12, 2)])

  @_tf1_graph_mode()
  def testUnknownBatchSize(self):
    split = distribute._LegacyRebatchDataset(dataset_ops.Dataset.range(8).batch(4), 2)
    self.assertEqual([None], _shape_of(split))
    self.assertDatasetProduces(split, [[0, 1], [2, 3], [4, 5], [6, 7]])

  @_tf1_graph_mode()
  def testUnevenSplit(self):
    dataset = dataset_ops.Dataset.range(5).batch(5, drop_remainder=True)
    split = distribute._LegacyRebatchDataset(dataset, num_replicas=2)
    get_next = self.getNext(split)
    self.assertAllEqual([0, 1, 2], self.evaluate(get_next()))
    self.assertAllEqual([3, 4], self.evaluate(get_next()))
    with self.assertRaises(errors.OutOfRangeError):
      self.evaluate(get_next())

  @_tf1_graph_mode()
  def testNestedElements(self):
    dataset = dataset_ops.Dataset.range(4).map(lambda n: {"n": n, "minus": -n})
    split = distribute._LegacyRebatchDataset(dataset.batch(4), num_replicas=2)
    self.assertDatasetProduces(split, [
        {"n": [0, 1], "minus": [0, -1]},
        {"n": [2, 3], "minus": [-2, -3]},
    ])

  @_tf1_graph_mode()
  def testScalarsAreRefused(self):
    with self.assertRaisesRegex(ValueError, "batch"):
      distribute._LegacyRebatchDataset(dataset_ops.Dataset.range(4), num_replicas=2)


if __name__ == "__main__":
  test.main()
