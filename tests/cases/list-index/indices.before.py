import numpy as np
import tensorflow as tf


def parts(grid, axis):
    leading = [slice(None)] * axis + [0]
    grid[leading] = 0
    grown = [0]
    grown += [...]
    yield grid[grown], grid[[np.newaxis, 0]], grid[[slice(n) for n in grid.shape]]
    yield grid[[[0, 1], [1, 0]]], pick(grid, [slice(1), 0])


def pick(grid, index):
    return tf.constant(grid[index])
