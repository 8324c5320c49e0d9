import tensorflow as tf


def step():
    return tf.compat.v1.train.get_or_create_global_step()
