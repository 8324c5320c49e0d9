import numpy as np
import tensorflow as tf

from grids import Grid


def build(side, count):
    unit = np.ones(count, dtype=int)
    return [
        tf.zeros([side // 2, int(side / 2)]),
        tf.placeholder_with_default([side / 2], [1]),
        np.zeros([side / 2]),
        Grid(np.ones(count), sizes=unit),
    ]
