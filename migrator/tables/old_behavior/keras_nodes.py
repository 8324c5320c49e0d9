# mypy: ignore-errors
def _tf1_keras_nodes(stack):
    """Gives the nodes between layers their old attributes, each a list, outside tf-keras."""
    import sys
    from unittest import mock

    import tensorflow as tf
    from tf_keras.src import backend
    from tf_keras.src.engine.node import Node

    def inputs(node):
        return tf.nest.flatten(node.outputs) if node.is_input else node.keras_inputs

    def outputs(node):
        return tf.nest.flatten(node.outputs)

    def origins(part):
        return lambda node: [each._keras_history[part] for each in node.keras_inputs]

    def of_each(tensors, read):
        return lambda node: [read(each) for each in tensors(node)]

    def mask(tensor):
        return getattr(tensor, "_keras_mask", None)

    def offer(name, read):
        stock = getattr(Node, name, None)

        def get(node):
            is_inside = sys._getframe(1).f_globals.get("__name__", "").startswith("tf_keras")
            return stock.fget(node) if stock and is_inside else read(node)

        stack.enter_context(mock.patch.object(Node, name, property(get), create=True))

    for part, name in enumerate(("inbound_layers", "node_indices", "tensor_indices")):
        offer(name, origins(part))
    for side, tensors in ("input", inputs), ("output", outputs):
        offer(side + "_tensors", of_each(tensors, lambda tensor: tensor))
        offer(side + "_shapes", of_each(tensors, backend.int_shape))
        offer(side + "_masks", of_each(tensors, mask))
    offer("arguments", lambda node: None if node.is_input else node.call_kwargs)
