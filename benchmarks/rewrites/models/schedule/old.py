"""A learning rate that decays in stairs, and gradient descent."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
kinds = (rows[:, 0] * rows[:, 1] > 0).astype("int64")

x = tf.placeholder(tf.float32, [None, 6])
y = tf.placeholder(tf.int64, [None])
hidden = tf.layers.dense(x, 12, tf.tanh, name="hidden")
logits = tf.layers.dense(hidden, 2, name="out")
loss = tf.losses.sparse_softmax_cross_entropy(y, logits)
global_step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(0.4, global_step, 8, 0.5, staircase=True)
train_op = tf.train.GradientDescentOptimizer(rate).minimize(loss, global_step)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch], y: kinds[batch]})[1])
    print(sess.run(loss, {x: rows[64:], y: kinds[64:]}))


if __name__ == "__main__":
    train()
