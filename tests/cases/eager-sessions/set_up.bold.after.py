import contextlib
import functools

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


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, **options))


def _tf1_graph_mode_from_set_up(*patches, **options):
    """Pins a test whose setUp builds ops, by setting it up again in the graph."""

    def decorate(test):
        @functools.wraps(test)
        def pinned(self, *args, **kwargs):
            self.tearDown()
            self.doCleanups()
            _tf1_graph_mode_for(self, *patches, **options)
            self.setUp()
            return test(self, *args, **kwargs)

        return pinned

    return decorate


class Checks:
    def test_value(self):
        self.assertEqual(self.expected, self.evaluate(self.total))

    @_tf1_graph_mode_from_set_up()
    def test_its_graph(self):  # stays
        with self.cached_session() as sess:
            self.assertIs(sess.graph, self.total.graph)
            self.assertEqual(self.expected, self.evaluate(self.total))


class SumTest(Checks, tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.total, self.expected = tf.add(1, 2), 3
        self.undone = []
        self.addCleanup(self.undone.append, True)

    @_tf1_graph_mode_from_set_up()
    def test_set_up_is_fresh(self):  # stays
        with self.cached_session() as sess:
            self.assertFalse(sess.graph.finalized or self.undone)
