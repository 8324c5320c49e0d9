import tensorflow as tf

ALPHA = [[0.5], [1.5]]
sampler = tf.random_gamma


def rates(count):
    return tf.random_gamma([count], ALPHA, beta=2.0), tf.random_normal([count])
