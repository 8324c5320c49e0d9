"""Gradients clipped by their global norm, and plain gradient descent."""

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
weights = tf.trainable_variables()
gradients, _ = tf.clip_by_global_norm(tf.gradients(loss, weights), 0.1)
train_op = tf.train.GradientDescentOptimizer(0.5).apply_gradients(zip(gradients, weights))

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch], y: kinds[batch]})[1])
    print(sess.run(loss, {x: rows[64:], y: kinds[64:]}))


if __name__ == "__main__":
    train()
