import numpy as np
import tensorflow as tf


def parts(grid, axis):
    leading = [slice(None)] * axis + [0]
    grid[tuple(leading)] = 0
    grown = [0]
    grown += [...]
    yield (grid[tuple(grown)], grid[tuple([np.newaxis, 0])],
           grid[tuple([slice(n) for n in grid.shape])])
    yield grid[tuple([[0, 1], [1, 0]])], pick(grid, [slice(1), 0])


def pick(grid, index):
    return tf.constant(grid[index])  # finding
