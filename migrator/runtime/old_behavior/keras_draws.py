from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_draws(stack, minor):
    """Takes the seeds of weights and dropout from NumPy, so that np.random.seed fixes them."""
    import copy
    import inspect
    import types
    from unittest import mock

    import numpy as np
    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend, initializers
    from tf_keras.src.engine import base_layer_utils, base_layer_v1, training_arrays_v1

    def orthogonal(shape, gain, seed):
        source = np.random if seed is None or minor < 3 else np.random.RandomState()
        if seed is not None:
            source.seed(seed)
        draws = source.normal(size=[int(np.prod(shape[:-1])), shape[-1]])
        left, _, right = np.linalg.svd(draws, full_matrices=False)
        return gain * (left if left.shape == draws.shape else right).reshape(shape)

    def is_custom(initializer):
        home = getattr(initializer, "__module__", "tensorflow")
        return not home.startswith(("tf_keras", "tensorflow"))

    def as_it_was(initializer):
        def initial_value(shape, dtype=None):
            sizes = tuple(v1.TensorShape(shape).as_list())
            if isinstance(initializer, v1.initializers.orthogonal):
                return v1.cast(orthogonal(sizes, initializer.gain, initializer.seed), dtype)
            if not is_custom(initializer):
                seeded = copy.copy(initializer)
                seeded.seed = np.random.randint(10**7)
                return seeded(shape, dtype=dtype)
            takes_dtype = "dtype" in inspect.signature(initializer).parameters and minor > 2
            value = initializer(sizes, dtype=dtype.name) if takes_dtype else initializer(sizes)
            return v1.cast(value, dtype)

        is_unseeded = getattr(initializer, "seed", 0) is None
        is_orthogonal = isinstance(initializer, v1.initializers.orthogonal)
        return (
            initial_value if is_custom(initializer) or is_unseeded or is_orthogonal else initializer
        )

    @_tf1_around(stack, base_layer_v1.Layer, "add_weight")
    def add_weight(stock, self, *args, **kwargs):
        if hasattr(self, "_keras_style"):  # One of tf.layers.
            return stock(self, *args, **kwargs)
        names = ["name", "shape", "dtype", "initializer", "regularizer", "trainable", "constraint"]
        if args and isinstance(args[0], (list, tuple)):  # As in Keras 1.
            names = ["shape", "name"]
        kwargs.update(zip(names, args))
        given = initializers.get(kwargs.get("initializer"))
        kwargs["initializer"] = initializer = as_it_was(given)
        if is_custom(given):  # The weight had the shape of its value, whatever was declared.
            dtype = v1.as_dtype(kwargs.get("dtype") or self.dtype or backend.floatx())
            with v1.init_scope():
                value = initializer(() if kwargs.get("shape") is None else kwargs["shape"], dtype)
            kwargs["shape"] = value.shape if value.shape.is_fully_defined() else kwargs["shape"]
            kwargs["initializer"] = lambda shape, dtype=None: value
        return stock(self, **kwargs)

    @_tf1_around(stack, backend.RandomGenerator, "make_legacy_seed")
    def seed_from_numpy(stock, self):
        if hasattr(base_layer_utils.call_context().layer, "_keras_style"):
            return stock(self)
        return np.random.randint(10**7) if self._seed is None else self._seed

    @_tf1_around(stack, training_arrays_v1, "fit_loop")
    def shuffle_on(stock, *args, **kwargs):
        """Each epoch shuffled the order of the one before, not that of the data."""
        orders = {}

        def shuffle(indices):
            order = orders.setdefault(len(indices), indices.copy())
            np.random.shuffle(order)
            indices[:] = order

        numpy = types.SimpleNamespace(**vars(np))
        numpy.random = types.SimpleNamespace(shuffle=shuffle)
        with mock.patch.object(training_arrays_v1, "np", numpy):
            return stock(*args, **kwargs)
