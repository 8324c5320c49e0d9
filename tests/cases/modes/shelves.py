"""A library whose functions need a graph in ways that their callers cannot see."""
import tensorflow as tf

LIMITS = tf.constant([1, 5])


def width(x):
    shape = x.get_shape()
    last = shape[-1]
    return last.value


def is_same(a, b):
    return a == b


def sign(x):
    cases = {tf.less(x, 0): lambda: tf.constant(-1), tf.equal(x, 0): lambda: tf.constant(0)}
    return tf.case(cases, default=lambda: tf.constant(1))


def clip(x):
    return tf.case({x > 5: lambda: tf.constant(5), x < -99: lambda: -x}, default=lambda: x)


def labelled(x):
    labels = {}
    labels[tf.identity(x)] = "copy"
    return list(labels)[0]


def halves(x):
    if x is None:
        raise ValueError("nothing to split")
    return tf.split(x, 2)


def noise(count):
    return tf.random_uniform([count], seed=4)


def start_over():
    tf.reset_default_graph()


def double(x):
    return tf.multiply(x, 2)


class Counter(object):

    def __init__(self):
        self.count = tf.Variable(0)

    @property
    def bump(self):
        return self.count.assign_add(1)


class Die(object):

    def roll(self):
        return tf.random_uniform([8], seed=6)


def throw(die):
    return die.roll()
