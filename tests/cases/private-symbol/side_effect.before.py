import tensorflow.python.ops.nn_grad
from tensorflow.python.ops import array_ops


def pair(x):
    return array_ops.stack([x, x])
