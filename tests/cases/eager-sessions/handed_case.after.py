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


def total(case, values):
    return case.evaluate(tf.reduce_sum(values))


def product(maybe_case, values):
    with maybe_case.test_session():
        return tf.reduce_prod(values).eval()


class HandedTest(tf.test.TestCase):
    def test_every_caller_hands_itself_over(self):
        self.assertEqual(3, total(self, [1, 2]))

    @_tf1_graph_mode()
    def test_the_case_is_not_in_sight(self):  # stays
        self.assertEqual(2, product([self][0], [1, 2]))
