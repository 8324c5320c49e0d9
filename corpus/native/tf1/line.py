"""Fits a line."""

import numpy as np
import tensorflow as tf

inputs = np.linspace(-1, 1, 50, dtype=np.float32)
targets = 3 * inputs + 1

x = tf.placeholder(tf.float32, [None])
y = tf.placeholder(tf.float32, [None])
slope = tf.get_variable("slope", [], initializer=tf.zeros_initializer())
offset = tf.get_variable("offset", [], initializer=tf.zeros_initializer())
loss = tf.losses.mean_squared_error(y, slope * x + offset)
train_op = tf.train.AdamOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(30):
        _, error = sess.run([train_op, loss], {x: inputs, y: targets})
        print(step, error)
