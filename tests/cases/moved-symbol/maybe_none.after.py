import tensorflow as tf


def totals(a, b, least):
    return (tf.sparse.add(a, b, 0.5), tf.compat.v1.sparse_add(a, b, least),
            tf.compat.v1.sparse_add(a, b, None))
