import tensorflow as tf


def is_sum(x):
    return tf.add(x, 1).op.type in ("Add", "AddV2")
