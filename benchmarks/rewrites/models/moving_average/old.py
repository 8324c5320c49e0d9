"""Nesterov's momentum, and a moving average of the weights to test with."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
targets = np.sin(rows[:, :1]) + rows[:, 1:2] * rows[:, 2:3]


def predict(x, first, second):
    return tf.matmul(tf.tanh(tf.matmul(x, first)), second)


x = tf.placeholder(tf.float32, [None, 6])
y = tf.placeholder(tf.float32, [None, 1])
first = tf.Variable(tf.truncated_normal([6, 10], stddev=0.3), name="first")
second = tf.Variable(tf.truncated_normal([10, 1], stddev=0.3), name="second")
loss = tf.reduce_mean(tf.square(predict(x, first, second) - y))
average = tf.train.ExponentialMovingAverage(0.9)
optimizer = tf.train.MomentumOptimizer(0.03, 0.9, use_nesterov=True)
descend = optimizer.minimize(loss)
track = average.apply([first, second])
averaged = predict(x, average.average(first), average.average(second))
test_loss = tf.reduce_mean(tf.square(averaged - y))

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for _ in range(24):
        print(sess.run([descend, loss], {x: rows[:64], y: targets[:64]})[1])
        sess.run(track)
    print(sess.run(test_loss, {x: rows[64:], y: targets[64:]}))


if __name__ == "__main__":
    train()
