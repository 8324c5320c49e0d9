"""Epochs over a dataset, with slim's layers and momentum."""

import numpy as np
import tensorflow as tf

slim = tf.contrib.slim

features = np.random.RandomState(0).randn(40, 4).astype(np.float32)
dataset = tf.data.Dataset.from_tensor_slices((features, features[:, :1] * features[:, 1:2]))
iterator = dataset.batch(5).make_initializable_iterator()
x, y = iterator.get_next()

net = x
for width in (8, 4):
    net = slim.fully_connected(net, width, activation_fn=tf.nn.tanh)
loss = tf.reduce_mean(tf.square(slim.fully_connected(net, 1, activation_fn=None) - y))
train_op = tf.train.MomentumOptimizer(0.05, 0.9).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(3):
        sess.run(iterator.initializer)
        while True:
            try:
                _, error = sess.run([train_op, loss])
            except tf.errors.OutOfRangeError:
                break
        print(epoch, error)
