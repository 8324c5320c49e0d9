"""Convolutions with batch normalization, a penalty, a schedule and summaries."""

import numpy as np
import tensorflow as tf

data = np.random.RandomState(0)
pictures = data.rand(32, 8, 8, 1).astype(np.float32)
classes = np.eye(3, dtype=np.float32)[data.randint(0, 3, 32)]


def network(images, training):
    net = tf.layers.conv2d(images, 4, 3, padding="same", use_bias=False)
    net = tf.nn.relu(tf.layers.batch_normalization(net, training=training))
    net = tf.layers.flatten(tf.layers.max_pooling2d(net, 2, 2))
    net = tf.layers.dropout(net, 0.2, training=training)
    return tf.layers.dense(net, 3)


images = tf.placeholder(tf.float32, [None, 8, 8, 1])
labels = tf.placeholder(tf.float32, [None, 3])
is_training = tf.placeholder(tf.bool, [])
logits = network(images, is_training)
penalty = tf.add_n([tf.nn.l2_loss(v) for v in tf.trainable_variables()])
loss = tf.losses.softmax_cross_entropy(labels, logits) + 1e-3 * penalty
hits = tf.equal(tf.argmax(logits, 1), tf.argmax(labels, 1))
accuracy = tf.reduce_mean(tf.cast(hits, tf.float32))

global_step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(0.1, global_step, 10, 0.5, staircase=True)
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train_op = tf.train.GradientDescentOptimizer(rate).minimize(loss, global_step)

tf.summary.scalar("loss", loss)
summaries = tf.summary.merge_all()
saver = tf.train.Saver()

with tf.Session() as sess:
    writer = tf.summary.FileWriter("logs", sess.graph)
    sess.run(tf.global_variables_initializer())
    for step in range(25):
        feeds = {images: pictures, labels: classes, is_training: True}
        _, summary = sess.run([train_op, summaries], feeds)
        writer.add_summary(summary, step)
    print(accuracy.eval({images: pictures, labels: classes, is_training: False}))
    saver.save(sess, "logs/model", global_step=global_step)
