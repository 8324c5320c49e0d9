import tensorflow as tf


def check(x):
    if x > 2:
        raise StopIteration()
    return x


def numbers():
    return tf.compat.v1.data.Dataset.range(9).map(
        lambda x: tf.compat.v1.py_func(check, [x], tf.int64))
