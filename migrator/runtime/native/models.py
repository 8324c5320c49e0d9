import keras
import tensorflow as tf


class _tf1_native_KerasModule(tf.Module):
    """A `tf.Module` that also lists the variables of the Keras layers in it."""

    @property
    def trainable_variables(self):
        members = tf.nest.flatten([list(vars(each).values()) for each in (self, *self.submodules)])
        layers = [each for each in members if isinstance(each, keras.layers.Layer)]
        of_layers = {id(v): v for layer in layers for v in layer.trainable_variables}
        return [*super().trainable_variables, *of_layers.values()]


class _tf1_native_UnbiasedBatchNormalization(keras.layers.BatchNormalization):
    """Its moving variance follows the unbiased one, as that of the fused op did."""

    def call(self, inputs, training=None):
        outputs = super().call(inputs, training=training)
        if training and self.trainable:
            axes = [n for n in range(inputs.shape.rank) if n != self.axis % inputs.shape.rank]
            count = tf.cast(tf.size(inputs) // inputs.shape[self.axis], inputs.dtype)
            lacking = tf.math.reduce_variance(inputs, axes) / tf.maximum(count - 1, 1)
            self.moving_variance.assign_add((1 - self.momentum) * lacking)
        return outputs


def _tf1_native_call_in_mode(layer, inputs, training):
    """For a layer that is told by a tensor whether it is training."""
    return tf.cond(
        training, lambda: layer(inputs, training=True), lambda: layer(inputs, training=False)
    )


class _tf1_native_Lazy(tf.Module):
    """Holds what is made at the first call, when the shape of the input is known."""

    value = None

    def __call__(self, make):
        if self.value is None:
            self.value = make()
        return self.value
