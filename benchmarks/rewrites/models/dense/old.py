"""Two dense layers with dropout and weight decay, trained by Adam."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 6).astype("float32")
kinds = (rows[:, 0] * rows[:, 1] > 0).astype("int64")

x = tf.placeholder(tf.float32, [None, 6])
y = tf.placeholder(tf.int64, [None])
keep = tf.placeholder_with_default(1.0, [])
hidden = tf.layers.dense(x, 24, tf.nn.relu, name="hidden")
dropped = tf.nn.dropout(hidden, keep)
logits = tf.layers.dense(dropped, 2, name="out")
decay = 0.02 * tf.nn.l2_loss(tf.trainable_variables("hidden/kernel")[0])
loss = tf.losses.sparse_softmax_cross_entropy(y, logits) + decay
train_op = tf.train.AdamOptimizer(0.01).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch], y: kinds[batch], keep: 0.8})[1])
    print(sess.run(loss, {x: rows[64:], y: kinds[64:]}))


if __name__ == "__main__":
    train()
