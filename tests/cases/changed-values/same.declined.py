import tensorflow as tf


def values(x):
    return tf.linalg.slogdet(x), tf.nn.moments(x, [0]), x.logdet()
