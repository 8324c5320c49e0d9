"""A recurrent tagger that trains itself."""

import keras
import numpy as np
import tensorflow as tf


class KerasModule(tf.Module):
    """A `tf.Module` that also lists the variables of the Keras layers in it."""

    @property
    def trainable_variables(self):
        members = tf.nest.flatten([list(vars(each).values()) for each in (self, *self.submodules)])
        layers = [each for each in members if isinstance(each, keras.layers.Layer)]
        of_layers = {id(v): v for layer in layers for v in layer.trainable_variables}
        return [*super().trainable_variables, *of_layers.values()]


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


class StackedCells(keras.layers.StackedRNNCells):
    """Has each cell in an attribute, since a checkpoint does not look into a layer's lists."""

    def __init__(self, cells):
        super().__init__(cells)
        for number, cell in enumerate(cells):
            setattr(self, f"cell_{number}", cell)


class Tagger(KerasModule):
    def __init__(self, words, tags, units=8):
        super().__init__()
        self.words_spec = tf.TensorSpec([None, None], tf.int32)
        self.lengths_spec = tf.TensorSpec([None], tf.int32)
        self.tags_spec = tf.TensorSpec([None, None], tf.int32)

        with tf.name_scope("tagger"):
            self.table = tf.Variable(keras.initializers.GlorotUniform()([words, units]),
                                     name="table")
            cells = [LSTMCell(units) for _ in range(2)]
            cell = StackedCells(cells)
            self.rnn = keras.layers.RNN(cell, return_sequences=True, return_state=True,
                                        zero_output_for_mask=True)
            self.logits_layer = keras.layers.Dense(tags)
        self.evaluate_logits = tf.function(self.evaluate_logits,
                                           input_signature=[self.words_spec, self.lengths_spec])
        self.step = tf.Variable(0, trainable=False, name="step")
        self.optimizer = keras.optimizers.Adam(0.02, epsilon=1e-8)
        self.train_step = tf.function(
            self.train_step, input_signature=[self.words_spec, self.lengths_spec, self.tags_spec])

    def train(self, words, lengths, tags):
        return self.train_step(words, np.asarray(lengths), tags).numpy()

    def predict(self, words, lengths):
        return self.evaluate_logits(np.asarray(words), np.asarray(lengths)).numpy()

    def compute_logits(self, words, lengths):
        with tf.name_scope("tagger"):
            embedded = tf.nn.embedding_lookup(self.table, words)
            outputs, *_ = self.rnn(embedded, mask=tf.sequence_mask(lengths, tf.shape(embedded)[1]))
            logits = self.logits_layer(outputs)
        return logits

    def train_step(self, words, lengths, tags):
        with tf.GradientTape() as tape:
            logits = self.compute_logits(words, lengths)

            errors = tf.nn.sparse_softmax_cross_entropy_with_logits(
                labels=tags, logits=logits
            )
            loss = tf.reduce_mean(errors)

        # Long sentences can give large gradients.
        variables = self.trainable_variables
        gradients, _ = tf.clip_by_global_norm(tape.gradient(loss, variables), 0.5)
        self.optimizer.apply_gradients(
            [(tf.convert_to_tensor(g), v) for g, v in zip(gradients, variables) if g is not None])
        self.step.assign_add(1)
        return loss

    def evaluate_logits(self, words, lengths):
        return self.compute_logits(words, lengths)
