import tensorflow as tf


def totals(a, b, least):
    return tf.sparse_add(a, b, 0.5), tf.sparse_add(a, b, least), tf.sparse_add(a, b, None)
