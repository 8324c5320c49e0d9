import contextlib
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


SIZE = 3
with _tf1_graph_mode():
    ONES = tf.ones([SIZE])
    TWOS = ONES * 2
OPS = [tf.add, lambda x: tf.square(x)]


class ValuesTest(tf.test.TestCase):
    with _tf1_graph_mode():
        HALF = tf.constant(0.5)

    def test_it(self):
        self.assertTrue(TWOS.graph)
