import keras
import tensorflow as tf


def _tf1_native_joint_initializers(cell, input_shape, width):
    """For both kernels of a cell, as if they were the one matrix that TensorFlow 1 had."""
    limit = (6 / (input_shape[-1] + cell.units + width)) ** 0.5
    return [cell.initializer or tf.random_uniform_initializer(-limit, limit)] * 2


class _tf1_native_SimpleRNNCell(keras.layers.SimpleRNNCell):
    def __init__(self, units, initializer=None, **options):
        super().__init__(units, **options)
        self.initializer = initializer

    def build(self, input_shape):
        both = _tf1_native_joint_initializers(self, input_shape, self.units)
        self.kernel_initializer, self.recurrent_initializer = both
        super().build(input_shape)


class _tf1_native_LSTMCell(keras.layers.LSTMCell):
    def __init__(self, units, initializer=None, forget_bias=1.0, **options):
        gates = tf.constant_initializer([0] * units + [forget_bias] * units + [0] * 2 * units)
        super().__init__(units, bias_initializer=gates, unit_forget_bias=False, **options)
        self.initializer = initializer

    def build(self, input_shape):
        both = _tf1_native_joint_initializers(self, input_shape, 4 * self.units)
        self.kernel_initializer, self.recurrent_initializer = both
        super().build(input_shape)


class _tf1_native_GRUCell(keras.layers.GRUCell):
    def __init__(self, units, initializer=None, **options):
        open_gates = tf.constant_initializer([1] * 2 * units + [0] * units)
        super().__init__(units, bias_initializer=open_gates, reset_after=False, **options)
        self.initializer = initializer

    def build(self, input_shape):
        def gates_and_candidate(shape, dtype=None):
            widths = 2 * self.units, self.units
            parts = [(_tf1_native_joint_initializers(self, input_shape, n)[0], n) for n in widths]
            return tf.concat([draw([shape[0], n], dtype) for draw, n in parts], axis=1)

        self.kernel_initializer = self.recurrent_initializer = gates_and_candidate
        super().build(input_shape)


def _tf1_native_nas_step(of_inputs, of_output, memory):
    """The output and the memory of a NAS cell, from the products with its two kernels."""
    sums, times = tf.split(of_inputs + of_output, 8, 1), tf.split(of_inputs * of_output, 8, 1)[3]
    admitted = tf.tanh(tf.tanh(tf.sigmoid(sums[0]) * tf.nn.relu(sums[1])) + memory)
    memory = admitted * tf.tanh(tf.sigmoid(sums[2]) + tf.nn.relu(times))
    gated = tf.tanh(tf.tanh(sums[4]) * tf.sigmoid(sums[5]))
    shown = tf.tanh(gated + tf.sigmoid(tf.tanh(sums[6]) + tf.sigmoid(sums[7])))
    return tf.tanh(memory * shown), memory


class _tf1_native_NASCell(keras.layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.state_size, self.output_size = [units, units], units

    def build(self, input_shape):
        width = 8 * self.output_size
        self.recurrent_kernel = self.add_weight((self.output_size, width), name="recurrent_kernel")
        self.kernel = self.add_weight((input_shape[-1], width), name="kernel")

    def get_initial_state(self, batch_size=None):
        return [tf.zeros([batch_size, size]) for size in self.state_size]

    def call(self, inputs, states):
        products = inputs @ self.kernel, states[0] @ self.recurrent_kernel
        output, memory = _tf1_native_nas_step(*products, states[1])
        return output, [output, memory]


class _tf1_native_DropoutCell(keras.layers.Layer):
    """Drops inputs and outputs of a cell, with a new mask at each step."""

    def __init__(self, cell, input_keep_prob=1.0, output_keep_prob=1.0):
        super().__init__()
        self.cell, self.state_size, self.output_size = cell, cell.state_size, cell.output_size
        self.input_rate, self.output_rate = 1 - input_keep_prob, 1 - output_keep_prob

    def build(self, input_shape):
        self.cell.build(input_shape)

    def get_initial_state(self, batch_size=None):
        return self.cell.get_initial_state(batch_size)

    def call(self, inputs, states):
        outputs, states = self.cell(tf.nn.dropout(inputs, self.input_rate), states)
        return tf.nn.dropout(outputs, self.output_rate), states


class _tf1_native_StackedCells(keras.layers.StackedRNNCells):
    """Has each cell in an attribute, since a checkpoint does not look into a layer's lists."""

    def __init__(self, cells):
        super().__init__(cells)
        for number, cell in enumerate(cells):
            setattr(self, f"cell_{number}", cell)


def _tf1_native_with_keep_prob(layer, input_keep_prob=None, output_keep_prob=None):
    """Tells the cells that drop how much to keep, in the function that is being traced."""
    if hasattr(layer, "input_rate") and input_keep_prob is not None:
        layer.input_rate = 1 - input_keep_prob
    if hasattr(layer, "output_rate") and output_keep_prob is not None:
        layer.output_rate = 1 - output_keep_prob
    parts = [getattr(layer, name, None) for name in ("forward", "backward", "cell")]
    for part in filter(None, [*parts, *getattr(layer, "cells", ())]):
        _tf1_native_with_keep_prob(part, input_keep_prob, output_keep_prob)
    return layer


class _tf1_native_BidirectionalRNN(keras.layers.Layer):
    """Gives the outputs of both directions, and their last states."""

    def __init__(self, forward_cell, backward_cell, unroll=False):
        super().__init__()
        options = {"return_sequences": True, "return_state": True, "zero_output_for_mask": True}
        self.forward = keras.layers.RNN(forward_cell, unroll=unroll, **options)
        self.backward = keras.layers.RNN(backward_cell, unroll=unroll, go_backwards=True, **options)

    def call(self, inputs, mask=None):
        results = self.forward(inputs, mask=mask), self.backward(inputs, mask=mask)
        states = [each[1] if len(each) == 2 else list(each[1:]) for each in results]
        return (results[0][0], tf.reverse(results[1][0], axis=[1])), states


def _tf1_native_decode(cell, inputs, state, next_input=None):
    """Unrolls a cell. With `next_input`, each input but the first comes from an output."""
    outputs = []
    for time, each in enumerate(inputs):
        output, new = cell(next_input(outputs[-1], time) if time and next_input else each, state)
        state = tf.nest.pack_sequence_as(state, tf.nest.flatten(new))
        outputs.append(output)
    return outputs, state
