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


def load(name):
    return importlib.import_module(name).result


def weighted(x, weight):
    return x if weight == 1 else x * weight


def relay(*values, **options):
    return weighted(*values, **options)


def with_count(x):
    return 1, x


def second_is_zero(x):
    count, value = with_count(x)
    return count if value == 0 else value


def distinct(values):
    return len(set(values))


def unless_single(x):
    return x * 0 if tf.shape(x)[0] == 1 else x


def unless_counted(x, count=None):
    if count is None:
        count = tf.size(x)
    return x * 0 if count == 1 else x


def sizes():
    yield 2


def shuffled():
    return tf.data.Dataset.range(2).shuffle(2)


def count_steps(steps):
    def step(i, total):
        steps.append(i)
        return i + 1, total + len(steps)

    return tf.while_loop(lambda i, _: i < 2, step, [tf.constant(0), tf.constant(0)])[1]


class Scaler(object):

    def __init__(self, factor):
        self._factors = []
        self._factors.append(factor)

    @property
    def factor(self):
        return self._factors[0]

    def apply(self, x):
        return x if self.factor == 1 else x * self.factor

    @staticmethod
    def noise():
        return tf.random_uniform([1])


class Tally(object):

    def __init__(self):
        self.count = 0

    def add(self, x):
        self.count += 1
        return tf.add(x, self.count)
