"""A linear model and a test fixture that trains it."""
import contextlib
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


def _tf1_graph_mode_for(test):
  """Stays in graph mode until `test` has been torn down."""
  stack = contextlib.ExitStack()
  test.addCleanup(stack.close)
  stack.enter_context(_tf1_graph_mode())


class LineModel(object):

  def __init__(self, learning_rate):
    self.x = tf.compat.v1.placeholder(tf.float32, [None], name="x")
    self.y = tf.compat.v1.placeholder(tf.float32, [None], name="y")
    self.slope = tf.compat.v1.Variable(0.0, name="slope")
    self.intercept = tf.compat.v1.Variable(0.0, name="intercept")
    prediction = self.slope * self.x + self.intercept
    self.loss = tf.compat.v1.losses.mean_squared_error(self.y, prediction)
    self.step = tf.compat.v1.train.get_or_create_global_step()
    self.train_op = tf.compat.v1.train.GradientDescentOptimizer(learning_rate).minimize(
        self.loss, global_step=self.step)


class LineFitTestCase(tf.test.TestCase):
  """Builds a model of y = 2x + 1 and a session before each test."""

  def setUp(self):
    super(LineFitTestCase, self).setUp()
    _tf1_graph_mode_for(self)
    self.model = LineModel(learning_rate=0.25)
    self.feed = {self.model.x: [-1.0, 1.0], self.model.y: [-1.0, 3.0]}
    self.sess = tf.compat.v1.Session()
    self.addCleanup(self.sess.close)
    self.sess.run(tf.compat.v1.global_variables_initializer())

  def train(self, steps):
    for _ in range(steps):
      self.sess.run(self.model.train_op, self.feed)
