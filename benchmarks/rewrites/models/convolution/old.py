"""A convolution with batch normalization, trained with momentum."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
rows = data.randn(96, 8, 8, 2).astype("float32")
kinds = (rows[:, :4].mean((1, 2, 3)) > 0).astype("int64")

x = tf.placeholder(tf.float32, [None, 8, 8, 2])
y = tf.placeholder(tf.int64, [None])
training = tf.placeholder_with_default(False, [])
features = tf.layers.conv2d(x, 6, 3, padding="same", name="conv")
normal = tf.layers.batch_normalization(
    features, momentum=0.9, training=training, fused=False, name="norm"
)
pooled = tf.layers.max_pooling2d(tf.nn.relu(normal), 2, 2)
logits = tf.layers.dense(tf.layers.flatten(pooled), 2, name="out")
loss = tf.losses.sparse_softmax_cross_entropy(y, logits)
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train_op = tf.train.MomentumOptimizer(0.02, 0.9).minimize(loss)

sess = tf.Session()
sess.run(tf.global_variables_initializer())


def train():
    for step in range(24):
        batch = slice(step * 32 % 64, step * 32 % 64 + 32)
        print(sess.run([train_op, loss], {x: rows[batch], y: kinds[batch], training: True})[1])
    print(sess.run(loss, {x: rows[64:], y: kinds[64:]}))


if __name__ == "__main__":
    train()
