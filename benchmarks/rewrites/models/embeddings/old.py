"""Embeddings of words, whose sparse updates Adagrad makes."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randint(0, 200, (96, 4))
kinds = (rows.sum(1) > 400).astype("int64")

x = tf.placeholder(tf.int64, [None, 4])
y = tf.placeholder(tf.int64, [None])
table = tf.Variable(tf.random_uniform([200, 8], -1, 1), name="table")
words = tf.nn.embedding_lookup(table, x)
sentence = tf.reduce_mean(words, 1)
logits = tf.layers.dense(sentence, 2, name="out")
loss = tf.losses.sparse_softmax_cross_entropy(y, logits)
train_op = tf.train.AdagradOptimizer(0.5).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch], y: kinds[batch]})[1])
    print(sess.run(loss, {x: rows[64:], y: kinds[64:]}))


if __name__ == "__main__":
    train()
