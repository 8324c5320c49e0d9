from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_internals(stack, minor):
    """Shows the insides of models, and their configs, as tools for standalone Keras read them."""
    import sys
    from unittest import mock

    import tensorflow as tf
    from tf_keras.src import backend
    from tf_keras.src.engine import base_layer_v1, functional, sequential, training_v1
    from tf_keras.src.engine.node import Node

    def offer(owner, name, read):
        stock = getattr(owner, name, None)

        def get(self):
            is_inside = sys._getframe(1).f_globals.get("__name__", "").startswith("tf_keras")
            return stock.fget(self) if stock and is_inside else read(self)

        stack.enter_context(mock.patch.object(owner, name, property(get), create=True))

    def inputs(node):
        return tf.nest.flatten(node.outputs) if node.is_input else node.keras_inputs

    def outputs(node):
        return tf.nest.flatten(node.outputs)

    def origins(part):
        return lambda node: [each._keras_history[part] for each in node.keras_inputs]

    def of_each(tensors, read):
        return lambda node: [read(each) for each in tensors(node)]

    for part, name in enumerate(("inbound_layers", "node_indices", "tensor_indices")):
        offer(Node, name, origins(part))
    for side, tensors in ("input", inputs), ("output", outputs):
        offer(Node, side + "_tensors", of_each(tensors, lambda each: each))
        offer(Node, side + "_shapes", of_each(tensors, backend.int_shape))
        offer(Node, side + "_masks", of_each(tensors, lambda x: getattr(x, "_keras_mask", None)))
    offer(Node, "arguments", lambda node: None if node.is_input else node.call_kwargs)
    if minor < 3:
        offer(training_v1.Model, "metrics", lambda model: model._compile_metrics)

    # Nothing tracks this now, and feeding the learning phase does no harm.
    for owner, name in (base_layer_v1.Layer, "uses_"), (tf.Tensor, "_uses_"):
        stack.enter_context(mock.patch.object(owner, name + "learning_phase", True, create=True))

    stack.callback(setattr, functional.Functional, "__name__", functional.Functional.__name__)
    functional.Functional.__name__ = "Model"

    @_tf1_around(stack, functional.Functional, "_init_graph_network")
    def connect_lists(stock, self, inputs, outputs):
        stock(self, *(list(each) if type(each) is tuple else each for each in (inputs, outputs)))

    @_tf1_around(stack, functional.Functional, "_get_node_attribute_at_index")
    def own_node_comes_first(stock, self, index, attribute, title):
        if not self._is_graph_network or (index < 0 and self._inbound_nodes):
            return stock(self, index, attribute, title)
        if index > 0:
            return stock(self, index - 1, attribute, title)
        return getattr(self, attribute[:-1].replace("_tensor", ""))

    @_tf1_around(stack, training_v1.Model, "_make_train_function")
    def name_slots_after_optimizer(stock, self):
        if self.train_function is not None or not hasattr(self.optimizer, "get_updates"):
            return stock(self)

        def get_updates(*args, unscoped=self.optimizer.get_updates, **kwargs):
            with backend.name_scope(type(self.optimizer).__name__):
                return unscoped(*args, **kwargs)

        with mock.patch.object(self.optimizer, "get_updates", get_updates):
            return stock(self)

    @_tf1_around(stack, sequential.Sequential, "get_config")
    def without_input_layer(stock, self):
        config = stock(self)
        if len(config["layers"]) == len(self.layers) + 1 > 1:
            shape = config["layers"].pop(0)["config"]["batch_input_shape"]
            config["layers"][0]["config"].setdefault("batch_input_shape", shape)
        return config
