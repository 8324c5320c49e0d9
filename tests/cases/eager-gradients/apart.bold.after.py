import contextlib

import tensorflow as tf


@contextlib.contextmanager
def _tf1_graph_mode(*patches, keep=()):
    """Runs code as TensorFlow 1 did, and restores TensorFlow 2 after it."""
    import tensorflow.compat.v1 as v1
    from tensorflow.python import tf2
    from tensorflow.python.eager import context

    with contextlib.ExitStack() as stack:
        for patch in patches:  # Each brings back one more old behavior.
            patch(stack)
        if not (tf2.enabled() and v1.control_flow_v2_enabled()):
            yield  # Already switched.
            return
        graph = v1.get_default_graph()
        if graph.seed is None:
            graph.seed = v1.get_seed(None)[0]  # The seed that setUp gave.
        # Unlike graph.as_default(), this lets code reset the default graph.
        stack.enter_context(context.graph_mode())
        mode = context.default_execution_mode  # New threads start in it.
        stack.callback(setattr, context, "default_execution_mode", mode)
        context.default_execution_mode = context.GRAPH_MODE
        # Otherwise a traced function would create its variables eagerly.
        switches = context.context().context_switches
        stack.callback(setattr, switches, "stack", switches.stack)
        switches.stack = []
        tf2.disable()  # Keras and tf.data choose by this.
        stack.callback(tf2.enable)
        names = "control_flow_v2 resource_variables tensor_equality v2_tensorshape"
        for feature in sorted(set(names.split()) - set(keep)):
            getattr(v1, "disable_" + feature)()
            stack.callback(getattr(v1, "enable_" + feature))
        yield


class GradientTest(tf.test.TestCase):
    def test_weighted_and_of_a_list(self):
        parts = [tf.constant(1.0), tf.constant(2.0)]
        with tf.GradientTape() as tape:
            tape.watch(parts)
            squares = tf.square(tf.stack(parts))
        slopes = tape.gradient(squares, parts,
                               output_gradients=tf.constant([1.0, 10.0]))
        self.assertEqual([2.0, 40.0], self.evaluate(slopes))

    def test_taken_later_and_in_a_loop(self):
        x = tf.constant(3.0)
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(x)
            y = x * x
        self.assertEqual(9.0, self.evaluate(y))
        for weight in (1.0, 2.0):
            slope = tape.gradient(y, x, output_gradients=tf.constant(weight))
            self.assertEqual(6.0 * weight, self.evaluate(slope))

    @_tf1_graph_mode()
    def test_of_an_expression_that_was_not_recorded(self):  # stays
        x = tf.constant(3.0)
        y = x * x
        with self.cached_session(use_gpu=False):
            self.assertEqual(9.0, y.eval())
            self.assertEqual(12.0, tf.gradients(y * 2, x)[0].eval())

    @_tf1_graph_mode()
    def test_second_order(self):  # stays
        x = tf.constant(3.0)
        y = x * x
        slope = tf.gradients(y, x)
        curvature = tf.gradients(slope, x)
        with self.cached_session():
            self.assertEqual([2.0], self.evaluate(curvature))
