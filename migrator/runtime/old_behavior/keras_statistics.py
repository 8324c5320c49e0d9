from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_statistics(stack, minor):
    """Updates the moving mean and variance of BatchNormalization as standalone Keras did."""
    import tensorflow.compat.v1 as v1
    from tf_keras.api._v1.keras.layers import BatchNormalization
    from tf_keras.src.engine import base_layer_utils

    @_tf1_around(stack, BatchNormalization, "_assign_moving_average")
    def update(stock, self, average, value, momentum, inputs_size):
        if hasattr(self, "_keras_style"):  # One of tf.layers.
            return stock(self, average, value, momentum, inputs_size)
        if average is self.moving_variance:
            inputs = base_layer_utils.call_context().inputs
            count = v1.cast(v1.size(inputs) // v1.size(value), value.dtype)
            value *= count / (count - 1 - self.epsilon)
        if minor > 2:
            return stock(self, average, value, momentum, inputs_size)
        # The initial value has no weight: the first batch replaces it.
        with v1.init_scope():
            total, weight = (
                v1.Variable(v1.zeros(shape, value.dtype), False, use_resource=True)
                for shape in (average.shape, [])
            )
        kept = self.momentum
        total = total.assign(kept * total + (1 - kept) * value)
        return average.assign(total / weight.assign(kept * weight + (1 - kept)))
