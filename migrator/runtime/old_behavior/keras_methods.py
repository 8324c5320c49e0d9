from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_methods(stack, minor):
    """Lets fit, the generator methods and backend.function take their old arguments."""
    import numpy as np
    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend
    from tf_keras.src.engine import training_v1

    renamed = {
        "nb_epoch": "epochs",
        "nb_val_samples": "validation_steps",
        "val_samples": "steps",
        "nb_worker": "workers",
        "pickle_safe": "use_multiprocessing",
        "max_q_size": "max_queue_size",
    }

    def with_old_arguments(stock, self, *args, **kwargs):
        kwargs = {renamed.get(name, name): value for name, value in kwargs.items()}
        if "samples_per_epoch" in kwargs:
            size = getattr(args[0] if args else kwargs["generator"], "batch_size", 1)
            kwargs["steps_per_epoch"] = kwargs.pop("samples_per_epoch") // size
        is_reading = stock.__name__.startswith(("evaluate", "predict"))
        if is_reading and minor < 3 and len(args) == 3 and isinstance(args[2], int):
            *args, kwargs["max_queue_size"] = args  # That position is now the callbacks'.  # type: ignore[assignment]
        return stock(self, *args, **kwargs)

    for name in ("fit", "fit_generator", "evaluate_generator", "predict_generator"):
        _tf1_around(stack, training_v1.Model, name)(with_old_arguments)

    @_tf1_around(stack, backend.GraphExecutionFunction, "__init__")
    def run_updates_alone(stock, self, inputs, outputs, *args, **kwargs):
        is_empty = not v1.nest.flatten(outputs)
        stock(self, inputs, [v1.constant(0)] if is_empty else outputs, *args, **kwargs)
        if is_empty:
            self.outputs, self._outputs_structure = [], []

    @_tf1_around(stack, backend.GraphExecutionFunction, "__call__")
    def feed_lists_as_arrays(stock, self, inputs):
        if isinstance(inputs, (list, tuple)):
            inputs = [np.asarray(x) if isinstance(x, (list, tuple)) else x for x in inputs]
        return stock(self, inputs)
