from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_layers(stack, minor):
    """Gives layers their old names, and custom layers the base class that they were written for."""
    import sys
    from unittest import mock

    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend
    from tf_keras.src.engine import base_layer_v1, functional, training

    Layer = base_layer_v1.Layer

    def is_custom(layer, method):
        home = getattr(getattr(layer, method), "__module__", None) or ""
        return not (home.startswith("tf_keras") or hasattr(layer, "_keras_style"))

    def as_tuples(tensors):
        if isinstance(tensors, (list, tuple)):
            shapes = [as_tuples(each) for each in tensors]
            return shapes[0] if len(shapes) == 1 else shapes
        return backend.int_shape(tensors) if hasattr(tensors, "shape") else None

    def count_from_one(stock, self, name, zero_based=False):
        stock(self, name, zero_based=False)

    _tf1_around(stack, Layer, "_init_set_name")(count_from_one)
    _tf1_around(stack, functional.Functional, "_init_set_name")(count_from_one)

    @_tf1_around(stack, Layer, "_maybe_build")
    def build_from_tuples(stock, self, inputs):
        if self.built or not is_custom(self, "build"):
            return stock(self, inputs)
        build = self.build
        vars(self)["build"] = lambda shapes: build(as_tuples(inputs))
        try:
            return stock(self, inputs)
        finally:
            del vars(self)["build"]

    @_tf1_around(stack, Layer, "__call__")
    def take_declared_shape(stock, self, *args, **kwargs):
        outputs = stock(self, *args, **kwargs)
        declares = is_custom(self, "compute_output_shape") or vars(self).get("_output_shape")
        tensors = v1.nest.flatten(outputs)
        if not (args and declares and all(isinstance(each, v1.Tensor) for each in tensors)):
            return outputs
        given = as_tuples(args[0])
        is_open = any(not each.shape[1:].is_fully_defined() for each in tensors if each.shape != [])
        if is_open and None not in (given if isinstance(given, list) else [given]):
            shapes = self.compute_output_shape(given)
            for tensor, shape in zip(tensors, shapes if len(tensors) > 1 else [shapes]):
                sizes = shape[0] if isinstance(shape, list) and len(shape) == 1 else shape
                declared = v1.TensorShape([None]).concatenate(v1.TensorShape(sizes)[1:])
                if tensor.shape.is_compatible_with(declared):
                    tensor.set_shape(declared)
        return outputs

    @_tf1_around(stack, Layer, "add_update")
    def take_pairs(stock, self, updates, inputs=None):
        listed = updates if isinstance(updates, list) else [] if updates is None else [updates]
        stock(self, [v1.assign(*each) if isinstance(each, tuple) else each for each in listed])

    def settable(name, own, other):
        def get(self):
            weights = gathered.fget(self)
            listed = getattr(self, own)
            # Old code appends to the result.
            return listed if list(map(id, weights)) == list(map(id, listed)) else weights

        def put(self, weights):
            vars(self)[own] = weights = list(weights)
            vars(self)[other] = [w for w in getattr(self, other) if id(w) not in map(id, weights)]

        gathered = getattr(Layer, name)
        stack.enter_context(mock.patch.object(Layer, name, property(get, put)))

    settable("trainable_weights", "_trainable_weights", "_non_trainable_weights")
    settable("non_trainable_weights", "_non_trainable_weights", "_trainable_weights")
    renamable = Layer.name.setter(lambda self, name: vars(self).update(_name=name))  # type: ignore[attr-defined]
    stack.enter_context(mock.patch.object(Layer, "name", renamable))

    @_tf1_around(stack, backend, "_get_variables")
    def initialize_all(stock, graph=None):
        return {*stock(graph), *graph.get_collection(v1.GraphKeys.GLOBAL_VARIABLES)}

    def assign_without_tracking(self, name, value, stock=Layer.__setattr__):
        """Before 2.3, a variable or a layer did not train for being an attribute of a layer."""
        caller = sys._getframe(1).f_globals.get("__name__", "")
        is_tracked = isinstance(self, training.Model) or hasattr(self, "_keras_style")
        # A wrapper of tf-keras finds the layer in it by tracking.
        is_wrapped = isinstance(vars(self).get(name), Layer)
        if caller.startswith(("tf_keras", "tensorflow")) or is_tracked or is_wrapped:
            stock(self, name, value)
        else:
            object.__setattr__(self, name, value)

    if minor < 3:
        stack.enter_context(mock.patch.object(Layer, "__setattr__", assign_without_tracking))
