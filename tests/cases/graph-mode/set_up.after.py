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



def configure():
    tf.disable_eager_execution()


class EarlyTest(tf.test.TestCase):
    def setUp(self):
        _tf1_graph_mode_for(self)
        self.x = tf.placeholder(tf.int32)
        super().setUp()

    def test_x(self):
        self.assertIsNotNone(self.x)


class BaseTest(tf.test.TestCase):
    def setUp(self):
        """Without a call of the base's."""
        _tf1_graph_mode_for(self)
        self.x = tf.placeholder(tf.int32)

    def test_x(self):
        self.assertIsNotNone(self.x)


class HeirTest(BaseTest):
    def test_again(self):
        self.assertIsNotNone(self.x)


class OneLineTest(tf.test.TestCase):
    async def test_awaited(self): tf.placeholder(tf.int32)  # finding


class TornDownTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        _tf1_graph_mode_for(self)

    # Leaves a variable behind.
    def tearDown(self):
        tf.get_variable("v", [])

    def test_nothing(self):
        pass
