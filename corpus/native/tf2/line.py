"""Fits a line."""

import keras
import numpy as np
import tensorflow as tf

inputs = np.linspace(-1, 1, 50, dtype=np.float32)
targets = 3 * inputs + 1

x_spec = tf.TensorSpec([None], tf.float32)
y_spec = tf.TensorSpec([None], tf.float32)
slope = tf.Variable(tf.zeros([]), name="slope")
offset = tf.Variable(tf.zeros([]), name="offset")
optimizer = keras.optimizers.Adam(0.1, epsilon=1e-8)


@tf.function(input_signature=[x_spec, y_spec])
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(
            tf.math.squared_difference(slope * x + offset, y))
    variables = [slope, offset]
    gradients = tape.gradient(loss, variables)
    optimizer.apply(gradients, variables)
    return loss


for step in range(30):
    error = train_step(inputs, targets).numpy()
    print(step, error)
