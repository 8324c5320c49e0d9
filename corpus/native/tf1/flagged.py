"""Flags, logging and a queue of batches."""

import numpy as np
import tensorflow as tf

flags = tf.app.flags
flags.DEFINE_integer("steps", 100, "How long to train.")
flags.DEFINE_float("rate", 0.1, "The learning rate.")
FLAGS = flags.FLAGS


def inference(x):
    weights = tf.Variable(tf.random_uniform([3, 1], -1, 1), name="weights")
    return tf.squeeze(tf.matmul(x, weights), 1)


def training(loss):
    optimizer = tf.train.GradientDescentOptimizer(FLAGS.rate)
    pairs = optimizer.compute_gradients(loss)
    return optimizer.apply_gradients([(tf.clip_by_value(g, -1, 1), v) for g, v in pairs])


def main(_):
    rows = np.random.RandomState(0).randn(20, 3).astype(np.float32)
    one = tf.train.slice_input_producer([rows, rows.sum(axis=1)], shuffle=False)
    x, y = tf.train.batch(one, batch_size=5)
    loss = tf.reduce_mean(tf.abs(inference(x) - y))
    train_op = training(loss)

    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(sess, coordinator)
        for step in range(FLAGS.steps):
            _, error = sess.run([train_op, loss])
            tf.logging.info("step %d: %f", step, error)
        coordinator.request_stop()
        coordinator.join(threads)


if __name__ == "__main__":
    tf.logging.set_verbosity(tf.logging.INFO)
    tf.app.run()
