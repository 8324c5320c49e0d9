"""Tests for boxes.py."""
import contextlib
import tensorflow as tf

import boxes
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


CORNERS = [[0.0, 0.0, 2.0, 2.0], [1.0, 1.0, 2.0, 4.0]]


class BoxesTest(tf.test.TestCase):

  def test_area(self):
    with self.cached_session():
      self.assertAllClose([4.0, 3.0], self.evaluate(boxes.area(tf.constant(CORNERS))))

  def test_overlap(self):
    first = tf.constant(CORNERS)
    second = tf.constant([[1.0, 0.0, 3.0, 2.0], [5.0, 5.0, 6.0, 6.0]])
    ratio = boxes.overlap(first, second)
    with self.cached_session():
      ratio_value = self.evaluate(ratio)
      self.assertAllClose([1.0 / 3, 0.0], ratio_value)

  @_tf1_graph_mode()
  def test_zero_small(self):
    kept = boxes.zero_small(tf.constant(CORNERS), 3.5)
    with self.cached_session(use_gpu=False):
      self.assertAllEqual([CORNERS[0], [0, 0, 0, 0]], kept.eval())

  @_tf1_graph_mode()
  def test_static_count(self):
    self.assertEqual(2, boxes.count(tf.constant(CORNERS)))

  @_tf1_graph_mode()
  def test_dynamic_count(self):
    unknown = tf.compat.v1.placeholder(tf.float32, shape=(None, 4))
    with self.cached_session(use_gpu=False) as sess:
      self.assertEqual(4, sess.run(boxes.count(unknown), {unknown: CORNERS * 2}))


if __name__ == "__main__":
  tf.test.main()
