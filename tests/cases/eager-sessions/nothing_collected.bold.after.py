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


class CollectedTest(tf.test.TestCase):
    def inputs(self, count):
        return tf.compat.v1.py_func(lambda: list(range(count)), [],
                                    [tf.int64] * count)

    @_tf1_graph_mode()
    def test_eagerly_this_could_not_fail(self):  # stays
        with self.cached_session(use_gpu=False):
            self.assertEqual(
                0, tf.compat.v1.report_uninitialized_variables().eval().size)

    def test_inputs_are_made_outside_the_guard(self):
        self.enter_context(tf.device("CPU"))
        values = self.inputs(3)
        counts = tf.Variable([0])

        self.assertEqual([0], self.evaluate(counts))
        with self.assertRaisesOpError("is not in"):
            picked = tf.gather(values, [5])
            self.evaluate(picked)
