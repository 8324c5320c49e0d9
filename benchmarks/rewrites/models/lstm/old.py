"""An LSTM whose last output is classified, trained by Adam."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 5, 3).astype("float32")
kinds = (rows[:, 0, 0] + rows[:, -1, 1] > 0).astype("int64")

x = tf.placeholder(tf.float32, [None, 5, 3])
y = tf.placeholder(tf.int64, [None])
cell = tf.nn.rnn_cell.BasicLSTMCell(8)
outputs, _ = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)
logits = tf.layers.dense(outputs[:, -1], 2, name="out")
loss = tf.losses.sparse_softmax_cross_entropy(y, logits)
train_op = tf.train.AdamOptimizer(0.01).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch], y: kinds[batch]})[1])
    print(sess.run(loss, {x: rows[64:], y: kinds[64:]}))


if __name__ == "__main__":
    train()
