import numpy as np
import tensorflow as tf


def parts(grid, table, rows):
    index = (slice(None), 0)
    yield grid[index], grid[[0, 1]], grid[rows], table[["a", "b"]], grid[tuple([slice(1)])]
    yield tf.ones([2, 2])[[slice(1), 0]], np.r_[[[1], [2]]], grid[rows + 1]
