import numpy as np
import tensorflow as tf


def fits(x, ranks):
    return len(ranks) == 2 and x.shape[0] == ranks[0]


def shape_of(x, ranks):
    return tf.TensorShape(ranks) if ranks is not None and fits(x, ranks) else None


def scaled(x, ranks):
    return tf.zeros(ranks) + x * ranks


def both(x):
    ranks = np.ones(2)
    shape = shape_of(x, ranks)
    return shape, scaled(x, ranks)  # finding
