"""Epochs over a dataset, with slim's layers and momentum."""

import numpy as np
import tensorflow as tf
import tf_slim
tf.compat.v1.disable_v2_behavior()

slim = tf_slim

features = np.random.RandomState(0).randn(40, 4).astype(np.float32)
dataset = tf.data.Dataset.from_tensor_slices((features, features[:, :1] * features[:, 1:2]))
iterator = tf.compat.v1.data.make_initializable_iterator(dataset.batch(5))
x, y = iterator.get_next()

net = x
for width in (8, 4):
    net = slim.fully_connected(net, width, activation_fn=tf.nn.tanh)
loss = tf.reduce_mean(tf.square(slim.fully_connected(net, 1, activation_fn=None) - y))
train_op = tf.compat.v1.train.MomentumOptimizer(0.05, 0.9).minimize(loss)

with tf.compat.v1.Session() as sess:
    sess.run(tf.compat.v1.global_variables_initializer())
    for epoch in range(3):
        sess.run(iterator.initializer)
        while True:
            try:
                _, error = sess.run([train_op, loss])
            except tf.errors.OutOfRangeError:
                break
        print(epoch, error)
