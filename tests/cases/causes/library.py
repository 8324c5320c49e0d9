import importlib

import tensorflow as tf


def run(x):
    return x.eval()


def weights():
    return tf.get_variable("weights", [1])


def counter():
    return tf.Variable(0)


def table():
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer([1], [2]), 0)


def through_python(x):
    return tf.py_func(abs, [x], x.dtype)


def checked(x):
    with tf.control_dependencies([tf.assert_positive(x)]):
        return tf.identity(x)


def load(name):
    return importlib.import_module(name).result


def weighted(x, weight):
    return x if weight == 1 else x * weight


class Scaler(object):

    @staticmethod
    def noise():
        return tf.random_uniform([1])
