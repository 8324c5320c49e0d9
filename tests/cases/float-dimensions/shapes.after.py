import numpy as np
import tensorflow as tf

import grids


def build(x, side, count):
    half = side / 2
    x.set_shape((None, int(half * half), 3))
    bias = tf.get_variable("bias", shape=[int(np.ceil(count / 8))])
    unit = np.ones(count)
    grid = grids.Grid(None, unit.astype(int))
    return tf.TensorShape(unit.astype(int)), bias, grid
