"""Tests for resident.py, whose `run` is not a session's."""
import contextlib
import tensorflow as tf

import resident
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


class WorkspaceTest(tf.test.TestCase):

  @_tf1_graph_mode()
  def testPutAndRead(self):
    with self.cached_session(use_gpu=False) as sess:
      space = resident.Workspace(sess)
      self.assertAllEqual([[1.0, 2.0]], space.put([[1, 2]]).read())

  @_tf1_graph_mode()
  def testOperators(self):
    with self.cached_session(use_gpu=False) as sess:
      space = resident.Workspace(sess)
      x, y = space.put([1.0, 2.0]), space.put([10.0, 20.0])
      self.assertAllClose([11.0, 44.0], ((x + y) * x).read())

  @_tf1_graph_mode()
  def testRunChangesDtype(self):
    with self.cached_session(use_gpu=False) as sess:
      space = resident.Workspace(sess)
      smaller = space.run(tf.less, space.put([1.0, 5.0]), space.put(3.0))
      self.assertEqual(tf.bool, smaller.dtype)
      self.assertAllEqual([True, False], smaller.read())

  @_tf1_graph_mode()
  def testLoopBuildsOneOp(self):
    with self.cached_session(use_gpu=False) as sess:
      space = resident.Workspace(sess)
      older, newer = space.put(0, tf.int32), space.put(1, tf.int32)
      for _ in range(11):
        older, newer = newer, older + newer
      self.assertEqual(144, newer.read())
      self.assertEqual(1, space.ops_built)

  @_tf1_graph_mode()
  def testWorkspaceNamedLikeASession(self):
    with self.cached_session(use_gpu=False) as real:
      sess = resident.Workspace(real)
      matrix = sess.put([[1.0, 1.0], [0.0, 1.0]])
      squared = sess.run(tf.matmul, matrix, matrix)
      self.assertAllEqual([[1.0, 2.0], [0.0, 1.0]], squared.read())


if __name__ == "__main__":
  tf.test.main()
