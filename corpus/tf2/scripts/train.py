"""Trains on the spirals, and writes summaries and checkpoints to a folder named after the clock."""

import os
import time

import tensorflow as tf

import spirals

tf.compat.v1.flags.DEFINE_integer("steps", 1000, "Batches to train on.")
tf.compat.v1.flags.DEFINE_float("learning_rate", 0.02, "For Adam.")
FLAGS = tf.compat.v1.flags.FLAGS


def main(_):
    points = tf.compat.v1.placeholder(tf.float32, [None, 2], name="points")
    labels = tf.compat.v1.placeholder(tf.int64, [None], name="labels")
    keep_prob = tf.compat.v1.placeholder_with_default(1.0, [], name="keep_prob")
    logits = spirals.logits(points, keep_prob)
    tf.nn.softmax(logits, name="probabilities")
    loss = tf.compat.v1.losses.sparse_softmax_cross_entropy(labels, logits)
    accuracy = tf.reduce_mean(
        tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32, name="ToFloat"),
        name="accuracy")
    step = tf.compat.v1.train.get_or_create_global_step()
    train_op = tf.compat.v1.train.AdamOptimizer(FLAGS.learning_rate).minimize(loss, step)
    tf.compat.v1.summary.scalar("loss", loss)
    tf.compat.v1.summary.histogram("logits", logits)
    summaries = tf.compat.v1.summary.merge_all()

    folder = os.path.abspath(os.path.join("runs", str(int(time.time() * 1000))))
    writer = tf.compat.v1.summary.FileWriter(folder)
    saver = tf.compat.v1.train.Saver()
    held_out = dict(zip((points, labels), spirals.sample(64)))
    with tf.compat.v1.Session() as sess:
        sess.run(tf.compat.v1.global_variables_initializer())
        for done in range(1, FLAGS.steps + 1):
            batch_points, batch_labels = spirals.sample(16)
            feeds = {points: batch_points, labels: batch_labels, keep_prob: 0.9}
            _, batch_loss, summary = sess.run([train_op, loss, summaries], feeds)
            writer.add_summary(summary, done)
            if done % 10 == 0:
                print(done, batch_loss, accuracy.eval(held_out))
                saver.save(sess, os.path.join(folder, "model"), step)
    writer.close()


if __name__ == "__main__":
    tf.compat.v1.disable_v2_behavior()
    tf.compat.v1.app.run()
