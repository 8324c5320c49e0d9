import tensorflow as tf


def double(x):
    return tf.multiply(x, 2)


def noise():
    return tf.random.uniform([2])


def check_pair(x):
    return tf.assert_equal(tf.size(x), 2)


class Log:
    def __init__(self):
        self.seen = []

    def note(self, x):
        self.seen.append(x)
        return tf.identity(x)
