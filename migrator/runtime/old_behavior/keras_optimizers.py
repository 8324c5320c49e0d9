from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_optimizers(stack, minor):
    """Makes the first optimizers of tf-keras those of standalone Keras, by name too."""
    import tensorflow.compat.v1 as v1
    import tf_keras
    from tf_keras.src import backend
    from tf_keras.src.engine import training_v1
    from tf_keras.src.optimizers import optimizer_v1

    # What 2.3 took by position after the learning rate.
    later_orders = {
        "SGD": ["momentum", "nesterov"],
        "RMSprop": ["rho"],
        "Adagrad": [],
        "Adadelta": ["rho"],
        "Adam": ["beta_1", "beta_2", "amsgrad"],
        "Adamax": ["beta_1", "beta_2"],
        "Nadam": ["beta_1", "beta_2"],
    }

    def adapt(name, kind):
        @_tf1_around(stack, kind, "__init__")
        def make(stock, self, *args, **kwargs):
            if minor > 2:
                kwargs.update(zip(["learning_rate", *later_orders[name]], args))
                args = ()
            if "learning_rate" in kwargs:
                kwargs.setdefault("lr", kwargs.pop("learning_rate"))
            stock(self, *args, **kwargs)
            if minor > 2:
                self.learning_rate = self.lr

        @_tf1_around(stack, kind, "get_updates")
        def get_updates(stock, self, *args, **kwargs):
            kwargs.pop("constraints", None)
            if args and isinstance(args[0], (list, tuple)):  # (params, constraints, loss)
                return stock(self, params=args[0], loss=args[2] if args[2:] else kwargs["loss"])
            return stock(self, *args, **kwargs)

    class Ahead:
        """2.2 raced to read its counter and add 1, and nearly always read it once it had grown."""

        def __init__(self, counter):
            self.dtype, self._read = counter.dtype, v1.identity(counter.assign_add(1))

        def assign_add(self, one):
            self._read += one
            return self._read

        def __tf_tensor__(self, dtype=None, name=None):
            return self._read

    def count_ahead(stock, self, *args, **kwargs):
        counter, self.iterations = self.iterations, Ahead(self.iterations)
        try:
            return stock(self, *args, **kwargs)
        finally:
            self.iterations = counter
            self.weights = [counter if type(each) is Ahead else each for each in self.weights]

    kinds = {name: getattr(optimizer_v1, name) for name in later_orders}
    for name, kind in kinds.items():
        adapt(name, kind)
        if minor == 2 and "adam" in name.lower():
            _tf1_around(stack, kind, "get_updates")(count_ahead)
    by_name = {name.lower(): kind for name, kind in kinds.items()}
    stack.enter_context(tf_keras.utils.custom_object_scope(by_name))

    @_tf1_around(stack, optimizer_v1.Optimizer, "get_gradients")
    def clip_together(stock, self, loss, params):
        gradients = stock(object(), loss, params)  # Which has nothing to clip by.
        if getattr(self, "clipnorm", 0) > 0:
            norm = v1.sqrt(v1.add_n([v1.reduce_sum(v1.square(each)) for each in gradients]))
            factor = self.clipnorm / v1.maximum(norm, self.clipnorm)
            gradients = [v1.scalar_mul(factor, each) for each in gradients]
        if getattr(self, "clipvalue", 0) > 0:
            limit = self.clipvalue
            gradients = [backend.clip(each, -limit, limit) for each in gradients]
        return gradients

    @_tf1_around(stack, training_v1.Model, "_make_train_function")
    def keep_moments(stock, self):
        """tf-keras builds the step anew when sample weights come or go."""
        if not isinstance(self.optimizer, optimizer_v1.Optimizer):
            return stock(self)
        made = vars(self._training_endpoints[0]).setdefault("_tf1_moments", [])
        earlier, build = made[::-1], self.optimizer.get_updates

        def reuse(create, **options):
            if earlier:
                return earlier.pop()
            made.append(create(**options))
            return made[-1]

        def get_updates(**arguments):
            with v1.variable_creator_scope(reuse):
                return build(**arguments)

        self.optimizer.get_updates = get_updates
        try:
            return stock(self)
        finally:
            del self.optimizer.get_updates
