"""What the workloads share."""

import numpy as np
import tensorflow as tf

BATCH, STEPS, UNITS, WORDS = 32, 50, 128, 1000


def floats(*shape):
    return np.random.RandomState(0).normal(size=shape).astype(np.float32)


def ids(limit, *shape):
    return np.random.RandomState(0).randint(limit, size=shape).astype(np.int32)


def held(value):
    """A tensor that cannot be folded into a constant."""
    return tf.identity(tf.Variable(value, trainable=False))


def run_of(fetches):
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return lambda: session.run(fetches)


def with_gradients(output, *inputs):
    return run_of([output, tf.gradients(output, [*inputs, *tf.trainable_variables()])])


def batches_of(dataset):
    return run_of(tf.data.make_one_shot_iterator(dataset).get_next())


def building(build):
    """For a helper whose only work is done while a graph is built."""

    def in_new_graph():
        with tf.Graph().as_default():
            build()

    return in_new_graph
