import tensorflow.compat.v1 as tf


def pair_up(x):
    return tf.reshape(x, [-1, 2])


def cube(x):
    return x * x * x


def rows(x):
    return x.shape.as_list()[0]
