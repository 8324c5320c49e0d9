"""Flags, logging and a queue of batches."""

import keras
import numpy as np
import tensorflow as tf
from absl import app, flags, logging

flags.DEFINE_integer("steps", 100, "How long to train.")
flags.DEFINE_float("rate", 0.1, "The learning rate.")
FLAGS = flags.FLAGS


class Inference(tf.Module):
    def __init__(self):
        super().__init__()
        self.weights = tf.Variable(tf.random.uniform([3, 1], -1, 1), name="weights")

    def __call__(self, x):
        return tf.squeeze(tf.matmul(x, self.weights), 1)


def main(_):
    rows = np.random.RandomState(0).randn(20, 3).astype(np.float32)
    batches = iter(tf.data.Dataset.from_tensor_slices((rows, rows.sum(axis=1))).repeat().batch(
        5, drop_remainder=True))
    inference = Inference()
    optimizer = keras.optimizers.SGD(FLAGS.rate)

    @tf.function
    def train_step():
        with tf.GradientTape() as tape:
            x, y = batches.get_next()
            loss = tf.reduce_mean(tf.abs(inference(x) - y))
        variables = inference.trainable_variables
        gradients = tape.gradient(loss, variables)
        pairs = list(zip(gradients, variables))
        optimizer.apply_gradients([(tf.clip_by_value(g, -1, 1), v) for g, v in pairs])
        return loss

    for step in range(FLAGS.steps):
        error = train_step().numpy()
        logging.info("step %d: %f", step, error)


if __name__ == "__main__":
    logging.set_verbosity(logging.INFO)
    app.run(main)
