"""A class that builds its graph in its constructor."""

import keras
import numpy as np
import tensorflow as tf


class Scorer(keras.layers.Layer):
    def __init__(self, width):
        super().__init__()
        self.x_spec = tf.TensorSpec([None, 6], tf.float32)
        self.y_spec = tf.TensorSpec([None], tf.int64)
        self.keep_spec = tf.TensorSpec([], tf.float32)
        self.hidden = keras.layers.Dense(width, activation=tf.nn.relu)
        self.out = keras.layers.Dense(2)
        self.evaluate_logits = tf.function(self.evaluate_logits, input_signature=[self.x_spec])

    def compute_logits(self, x, keep):
        hidden = self.hidden(x)
        return self.out(tf.nn.dropout(hidden, rate=1 - keep))

    def compute_loss(self, y, logits):
        return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(y, logits))

    def evaluate_logits(self, x):
        keep = tf.constant(1.0, self.keep_spec.dtype)
        return self.compute_logits(x, keep)


rows = np.random.RandomState(0).randn(25, 8, 6).astype(np.float32)
batches = [(x, (x.sum(axis=1) > 0).astype(np.int64)) for x in rows]

model = Scorer(16)
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)


@tf.function(input_signature=[model.x_spec, model.y_spec, model.keep_spec])
def train_step(x, y, keep):
    with tf.GradientTape() as tape:
        logits = model.compute_logits(x, keep)
        loss = model.compute_loss(y, logits)
    variables = model.trainable_variables
    gradients = tape.gradient(loss, variables)
    optimizer.apply(gradients, variables)
    return loss


for x, y in batches:
    loss = train_step(x, y, 0.75).numpy()
    print(loss)
print(model.evaluate_logits(rows[0]).numpy())
