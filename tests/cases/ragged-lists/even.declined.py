import random

import numpy as np
import tensorflow as tf

ROWS = [[1, 2], [3]]


def as_array(rows):
    return np.array(rows)


def arrays(unknown, size):
    yield as_array([[1, 2], [3, 4]]), as_array([[1], [2]]), np.array(unknown)
    yield np.array(list(zip(range(size), [1, 2]))), np.array(ROWS), np.array(ROWS, dtype=object), random.choice(ROWS)
    yield np.array([[0] * size for _ in unknown]), np.array([[*unknown], [1, 2]])
    yield np.array([tf.split(each, 2) for each in unknown]), np.array("a b".split())
