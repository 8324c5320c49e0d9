"""Convolutions with batch normalization, a penalty, a schedule and summaries."""

import numpy as np
import tensorflow as tf
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers
tf.compat.v1.disable_v2_behavior()

data = np.random.RandomState(0)
pictures = data.rand(32, 8, 8, 1).astype(np.float32)
classes = np.eye(3, dtype=np.float32)[data.randint(0, 3, 32)]


def network(images, training):
    net = v1_layers.conv2d(images, 4, 3, padding="same", use_bias=False)
    net = tf.nn.relu(v1_layers.batch_normalization(net, training=training))
    net = v1_layers.flatten(v1_layers.max_pooling2d(net, 2, 2))
    net = v1_layers.dropout(net, 0.2, training=training)
    return v1_layers.dense(net, 3)


images = tf.compat.v1.placeholder(tf.float32, [None, 8, 8, 1])
labels = tf.compat.v1.placeholder(tf.float32, [None, 3])
is_training = tf.compat.v1.placeholder(tf.bool, [])
logits = network(images, is_training)
penalty = tf.add_n([tf.nn.l2_loss(v) for v in tf.compat.v1.trainable_variables()])
loss = tf.compat.v1.losses.softmax_cross_entropy(labels, logits) + 1e-3 * penalty
hits = tf.equal(tf.argmax(logits, 1), tf.argmax(labels, 1))
accuracy = tf.reduce_mean(tf.cast(hits, tf.float32))

global_step = tf.compat.v1.train.get_or_create_global_step()
rate = tf.compat.v1.train.exponential_decay(0.1, global_step, 10, 0.5, staircase=True)
with tf.control_dependencies(
        tf.compat.v1.get_collection(tf.compat.v1.GraphKeys.UPDATE_OPS)):
    train_op = tf.compat.v1.train.GradientDescentOptimizer(rate).minimize(
        loss, global_step)

tf.compat.v1.summary.scalar("loss", loss)
summaries = tf.compat.v1.summary.merge_all()
saver = tf.compat.v1.train.Saver()

with tf.compat.v1.Session() as sess:
    writer = tf.compat.v1.summary.FileWriter("logs", sess.graph)
    sess.run(tf.compat.v1.global_variables_initializer())
    for step in range(25):
        feeds = {images: pictures, labels: classes, is_training: True}
        _, summary = sess.run([train_op, summaries], feeds)
        writer.add_summary(summary, step)
    print(accuracy.eval({images: pictures, labels: classes, is_training: False}))
    saver.save(sess, "logs/model", global_step=global_step)
