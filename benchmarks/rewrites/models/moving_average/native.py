"""Nesterov's momentum, and a moving average of the weights to test with."""

import keras
import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
targets = np.sin(rows[:, :1]) + rows[:, 1:2] * rows[:, 2:3]

first = tf.Variable(tf.random.truncated_normal([6, 10], stddev=0.3))
second = tf.Variable(tf.random.truncated_normal([10, 1], stddev=0.3))
weights = [first, second]
averages = [tf.Variable(each, trainable=False) for each in weights]
optimizer = keras.optimizers.SGD(0.03, momentum=0.9, nesterov=True)


def loss_of(x, y, first, second):
    return tf.reduce_mean(tf.square(tf.tanh(x @ first) @ second - y))


@tf.function
def train_step(x, y):
    with tf.GradientTape() as tape:
        loss = loss_of(x, y, *weights)
    optimizer.apply(tape.gradient(loss, weights), weights)
    for average, weight in zip(averages, weights, strict=True):
        average.assign(0.9 * average + 0.1 * weight)
    return loss


def train():
    for _ in range(24):
        print(train_step(rows[:64], targets[:64]).numpy())
    print(loss_of(rows[64:], targets[64:], *averages).numpy())


if __name__ == "__main__":
    train()
