import tensorflow as tf
from tensorflow.python.ops import nn_impl
from tensorflow.python.ops.linalg import linalg
from tensorflow.python.ops.linalg.linalg_impl import logdet


def values(x, w):
    yield tf.linalg.logdet(x), linalg.logdet(x), logdet(x), map(tf.compat.v1.linalg.logdet, x)
    yield tf.nn.weighted_moments(x, [0], w), nn_impl.weighted_moments(x, [0], w)
