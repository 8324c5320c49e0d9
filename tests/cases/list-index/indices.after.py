import numpy as np
import tensorflow as tf


def _tf1_lib_index(index):
    """A list that holds a slice, a new axis or a sequence had one entry for each axis."""
    is_short_list = isinstance(index, list) and len(index) < 32
    kinds = slice, list, tuple, type(None), type(...)
    if is_short_list and any(isinstance(x, kinds) or getattr(x, "ndim", 0)
                             for x in index):
        return tuple(index)
    return index


def parts(grid, axis):
    leading = [slice(None)] * axis + [0]
    grid[tuple(leading)] = 0
    grown = [0]
    grown += [...]
    yield (grid[tuple(grown)], grid[tuple([np.newaxis, 0])],
           grid[tuple([slice(n) for n in grid.shape])])
    yield grid[tuple([[0, 1], [1, 0]])], pick(grid, [slice(1), 0])


def pick(grid, index):
    return tf.constant(grid[_tf1_lib_index(index)])
