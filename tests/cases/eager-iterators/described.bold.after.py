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


class DescribedTest(tf.test.TestCase):
    def test_types_of_the_next_element(self):
        dataset = tf.data.Dataset.from_tensor_slices(([1, 2], [[3.0], [4.0]]))
        iterator = iter(dataset)
        self.assertEqual(tf.int32, iterator.element_spec[0].dtype)
        self.assertEqual(
            [[], [1]],
            [part.shape.as_list() for part in iterator.element_spec])
        self.assertEqual(1, self.evaluate(next(iterator))[0])
        self.assertEqual(2, self.evaluate(next(iterator))[0])

    def test_types_of_the_iterator(self):
        iterator = iter(tf.data.Dataset.range(2))
        self.assertEqual(tf.int64, iterator.output_types)
        self.assertEqual(0, self.evaluate(next(iterator)))

    @_tf1_graph_mode()
    def test_described_before_it_is_fed(self):  # stays
        count = tf.compat.v1.placeholder(tf.int64, [])
        iterator = tf.compat.v1.data.make_initializable_iterator(
            tf.data.Dataset.range(count))
        item = iterator.get_next()
        self.assertEqual([], item.shape.as_list())
        with self.cached_session() as sess:
            sess.run(iterator.initializer, {count: 2})
            self.assertEqual(0, self.evaluate(item))
