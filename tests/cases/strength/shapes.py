"""The library under test. `tests/eager/test_strength.py` breaks each function in turn."""
import tensorflow as tf


class Boxes:
    def __init__(self, corners):
        self.corners = corners

    def count(self):
        return self.corners.shape.as_list()[0]

    def shifted(self, by):
        return Boxes(self.corners + by)


class Scale:
    def __init__(self, factor):
        self._factor = factor

    def __call__(self, x):
        return x * self._factor


class Limit:
    def apply(self, value):
        return cap(tf.constant(value), 5.0)


def step(rule, value):
    return {"value": rule.apply(value)}


def cap(x, top):
    return tf.minimum(x, top)


def pair_up(x):
    return tf.reshape(x, [-1, 2])


def rows(x):
    return tf.shape(x)[0]


def cube(x):
    return tf.multiply(x, x * x)


def outer(x):
    return tf.expand_dims(x, 1) * x


def join(left, right):
    return tf.concat([left, right], 0)


def noise(seed):
    return tf.random.uniform([4], seed=seed)


def positive(x):
    with tf.control_dependencies([tf.debugging.assert_positive(x)]):
        return tf.identity(x)


def counts(stop):
    return tf.data.Dataset.range(tf.maximum(stop, 0))


def flat(x):
    return tf.reshape(x, [tf.convert_to_tensor(x).shape.num_elements()])


def halve(x):
    x = tf.convert_to_tensor(x)
    return tf.abs(x) / 2
