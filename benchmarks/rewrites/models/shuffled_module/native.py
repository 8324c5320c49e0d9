"""A regression on a shuffled dataset, as a `tf.Module` that Adadelta trains eagerly."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
targets = np.sin(rows[:, :1]) + rows[:, 1:2] * rows[:, 2:3]


class Residual(tf.Module):
    def __init__(self):
        self.head = tf.Variable(tf.random.normal([6, 1], stddev=0.4))
        self.block = tf.Variable(tf.random.normal([6, 6], stddev=0.4))
        self.stem = tf.Variable(tf.random.normal([6, 6], stddev=0.4))
        self.bias = tf.Variable(tf.fill([6], 0.1))

    def __call__(self, x):
        inner = tf.nn.elu(x @ self.stem + self.bias)
        outer = inner + tf.nn.elu(inner @ self.block)
        return outer @ self.head


batches = tf.data.Dataset.from_tensor_slices((rows, targets)).shuffle(96).batch(16).repeat(4)
model = Residual()
huber = keras.losses.Huber(0.5)
optimizer = keras.optimizers.Adadelta(5.0, epsilon=1e-6)


def train():
    for x, y in batches:
        with tf.GradientTape() as tape:
            loss = huber(y, model(x))
        optimizer.apply(tape.gradient(loss, model.variables), model.variables)
        print(loss.numpy())


if __name__ == "__main__":
    train()
