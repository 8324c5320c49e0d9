"""Two interleaved spirals, and a small network that tells them apart."""

import numpy as np
import tensorflow as tf

HIDDEN = 8


def sample(count):
    """Points and their labels. Nothing here is seeded."""
    labels = np.random.randint(2, size=count)
    radius = np.random.RandomState().uniform(0.2, 1.0, count)
    angle = 3 * radius + np.pi * labels
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1), labels


def logits(points, keep_prob):
    with tf.compat.v1.variable_scope("hidden"):
        weights = tf.compat.v1.Variable(tf.random.truncated_normal([2, HIDDEN]), name="weights")
        bias = tf.compat.v1.get_variable("bias", [HIDDEN],
                                         initializer=tf.compat.v1.zeros_initializer())
        hidden = tf.nn.dropout(tf.tanh(tf.compat.v1.nn.xw_plus_b(points, weights, bias)),
                               rate=1 - keep_prob)
    with tf.compat.v1.variable_scope("output"):
        return tf.matmul(hidden, tf.compat.v1.get_variable("weights", [HIDDEN, 2]))
