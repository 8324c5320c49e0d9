"""Learns to count with a cell of the user's choice, and carries the state from batch to batch."""

import sys

import keras
import numpy as np
import tensorflow as tf


def joint_initializers(cell, input_shape, width):
    """For both kernels of a cell, as if they were the one matrix that TensorFlow 1 had."""
    limit = (6 / (input_shape[-1] + cell.units + width)) ** 0.5
    return [cell.initializer or tf.random_uniform_initializer(-limit, limit)] * 2


class LSTMCell(keras.layers.LSTMCell):
    def __init__(self, units, initializer=None, forget_bias=1.0, **options):
        gates = tf.constant_initializer([0] * units + [forget_bias] * units + [0] * 2 * units)
        super().__init__(units, bias_initializer=gates, unit_forget_bias=False, **options)
        self.initializer = initializer

    def build(self, input_shape):
        both = joint_initializers(self, input_shape, 4 * self.units)
        self.kernel_initializer, self.recurrent_initializer = both
        super().build(input_shape)


def as_numpy(results):
    return tf.nest.map_structure(lambda each: each if each is None else each.numpy(), results)


def decode(cell, inputs, state, next_input=None):
    """Unrolls a cell. With `next_input`, each input but the first comes from an output."""
    outputs = []
    for time, each in enumerate(inputs):
        output, new = cell(next_input(outputs[-1], time) if time and next_input else each, state)
        state = tf.nest.pack_sequence_as(state, tf.nest.flatten(new))
        outputs.append(output)
    return outputs, state


def specs_like(tensors):
    """For batches of any size."""
    return tf.nest.map_structure(lambda t: tf.TensorSpec([None, *t.shape[1:]], t.dtype), tensors)


DIGITS, WIDTH, STEPS, BATCH = 7, 6, 4, 3
CELLS = {"basic": LSTMCell, "full": LSTMCell}

make_cell = CELLS[sys.argv[1]]
cell = keras.layers.StackedRNNCells([make_cell(WIDTH) for _ in range(2)])
digits_spec = tf.TensorSpec([BATCH, STEPS], tf.int32)
first_state_spec = specs_like(cell.get_initial_state(BATCH))


@tf.function
def evaluate_first_state():
    return cell.get_initial_state(BATCH)


logits_layer = keras.layers.Dense(DIGITS)
optimizer = keras.optimizers.SGD(0.5)


@tf.function(input_signature=[digits_spec, first_state_spec, tf.TensorSpec([], tf.int64)])
def train_step(digits, first_state, step):
    with tf.GradientTape() as tape:
        inputs = tf.unstack(tf.one_hot(digits, DIGITS), axis=1)
        outputs, last_state = decode(cell, inputs, first_state)
        joined = tf.stack(outputs, 1)
        logits = logits_layer(joined)
        loss = tf.reduce_mean(
            tf.nn.sparse_softmax_cross_entropy_with_logits(
                labels=(digits + 1) % DIGITS, logits=logits))
    variables = [*cell.trainable_variables, *logits_layer.trainable_variables]
    gradients = tape.gradient(loss, variables)
    optimizer.apply(gradients, variables)
    with writer.as_default(step):
        tf.summary.scalar("loss", loss)
    return loss, last_state


state = as_numpy(evaluate_first_state())
writer = tf.summary.create_file_writer("logs")
for step in range(24):
    error, state = as_numpy(train_step(
        (np.arange(BATCH)[:, None] + np.arange(STEPS) + step * STEPS) % DIGITS, state, step))
    print(error)
