import tensorflow as tf


def double(x):
    return tf.multiply(x, 2)


def noise():
    return tf.random.uniform([2])


def check_positive(x):
    return tf.debugging.assert_positive(x)


class Log:
    def __init__(self):
        self.seen = []

    def note(self, x):
        self.seen.append(x)
        return tf.identity(x)
