"""An order of data, in code that no test runs."""

import tensorflow as tf


def digits():
    return tf.data.Dataset.range(10).shuffle(10, seed=1).repeat()
