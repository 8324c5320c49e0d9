# migrator: support module, format 1, checksum 567599a2
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import contextlib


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


def _tf1_graph_mode_class(*patches, except_for=(), **options):
    """Pins each test that a class defines, and none of its bases or heirs."""

    def decorate(cls):
        for name, test in list(vars(cls).items()):
            is_test = name.startswith(("test", "benchmark")) and callable(test)
            if is_test and name not in except_for:
                setattr(cls, name, _tf1_graph_mode(*patches, **options)(test))
        return cls

    return decorate


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, **options))
