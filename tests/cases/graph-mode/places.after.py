import contextlib
import pytest
import tensorflow as tf
from absl.testing import parameterized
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


def _tf1_graph_mode_for(test):
  """Stays in graph mode until `test` has been torn down."""
  stack = contextlib.ExitStack()
  test.addCleanup(stack.close)
  stack.enter_context(_tf1_graph_mode())



class MethodTest(tf.test.TestCase, parameterized.TestCase):

  @parameterized.parameters(1, 2)
  @_tf1_graph_mode()
  def test_pinned(self, n):
    self.assertEqual("x:0", tf.constant(n, name="x").name)

  def test_plain(self):
    self.assertEqual(2, self.evaluate(tf.add(1, 1)))


class SetUpTest(tf.test.TestCase):

  def setUp(self):
    super().setUp()
    _tf1_graph_mode_for(self)
    self.x = tf.placeholder(tf.int32)

  def test_needs_no_decorator(self):
    self.assertEqual(1, self.x.eval({self.x: 1}))


class TearDownTest(tf.test.TestCase):

  def setUp(self):
    super().setUp()
    _tf1_graph_mode_for(self)

  # It counts the ops.
  def tearDown(self):
    self.assertTrue(tf.get_collection("kept"))


@pytest.fixture
def session():
  with _tf1_graph_mode():
    with tf.Session() as sess:
      yield sess
