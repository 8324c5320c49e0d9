"""A class that builds its graph in its constructor."""

import numpy as np
import tensorflow as tf
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers
tf.compat.v1.disable_v2_behavior()


class Scorer:
    def __init__(self, width):
        self.x = tf.compat.v1.placeholder(tf.float32, [None, 6])
        self.y = tf.compat.v1.placeholder(tf.int64, [None])
        self.keep = tf.compat.v1.placeholder_with_default(1.0, [])
        hidden = v1_layers.dense(self.x, width, tf.nn.relu, name="hidden")
        self.logits = v1_layers.dense(tf.nn.dropout(hidden, rate=1 - self.keep), 2, name="out")
        self.loss = tf.compat.v1.losses.sparse_softmax_cross_entropy(self.y, self.logits)


rows = np.random.RandomState(0).randn(25, 8, 6).astype(np.float32)
batches = [(x, (x.sum(axis=1) > 0).astype(np.int64)) for x in rows]

model = Scorer(16)
train_op = tf.compat.v1.train.AdamOptimizer(0.01).minimize(model.loss)
with tf.compat.v1.Session() as sess:
    sess.run(tf.compat.v1.global_variables_initializer())
    for x, y in batches:
        _, loss = sess.run([train_op, model.loss], {model.x: x, model.y: y, model.keep: 0.75})
        print(loss)
    print(sess.run(model.logits, {model.x: rows[0]}))
