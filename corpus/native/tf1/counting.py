"""Learns to count with a cell of the user's choice, and carries the state from batch to batch."""

import sys

import numpy as np
import tensorflow as tf
from tensorflow.contrib import legacy_seq2seq, rnn

DIGITS, WIDTH, STEPS, BATCH = 7, 6, 4, 3
CELLS = {"basic": rnn.BasicLSTMCell, "full": rnn.LSTMCell}

make_cell = CELLS[sys.argv[1]]
cell = rnn.MultiRNNCell([make_cell(WIDTH) for _ in range(2)])
digits = tf.placeholder(tf.int32, [BATCH, STEPS])
first_state = cell.zero_state(BATCH, tf.float32)
inputs = tf.unstack(tf.one_hot(digits, DIGITS), axis=1)
outputs, last_state = legacy_seq2seq.rnn_decoder(inputs, first_state, cell)
try:
    joined = tf.stack(outputs, 1)
except AttributeError:  # Before TensorFlow 1.0.
    joined = tf.pack(outputs, 1)
logits = tf.layers.dense(joined, DIGITS)
loss = tf.reduce_mean(
    tf.nn.sparse_softmax_cross_entropy_with_logits(labels=(digits + 1) % DIGITS, logits=logits))
train_op = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
summary = tf.summary.scalar("loss", loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    state = sess.run(first_state)
    for step in range(24):
        feed = {digits: (np.arange(BATCH)[:, None] + np.arange(STEPS) + step * STEPS) % DIGITS}
        for i, (c, h) in enumerate(first_state):
            feed[c] = state[i].c
            feed[h] = state[i].h
        error, state, logged, _ = sess.run([loss, last_state, summary, train_op], feed)
        writer = tf.summary.FileWriter("logs")
        writer.add_summary(logged, step)
        print(error)
