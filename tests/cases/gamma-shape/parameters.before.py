import tensorflow as tf


def rates(alpha, beta, **options):
    return tf.random_gamma([2], 1.0, beta=beta), tf.random.gamma([2], alpha, **options)
