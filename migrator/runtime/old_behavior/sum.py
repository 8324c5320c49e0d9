import itertools

import numpy as np

from migrator.runtime.old_behavior.promoted import _tf1_promoted


def _tf1_sum(items, start=0):
    """`sum`, which on NumPy 1 added small scalars in 64 bits, since it starts from Python's 0."""
    total, array = start, np.ndarray
    for kind, alike in itertools.groupby(items, type):
        rest = iter(alike)
        for item in rest:
            if kind is type(total) is array and item.ndim and total.ndim:
                total = total + item
                continue
            total = _tf1_promoted(total) + item
            if kind is not array and not isinstance(total, array):
                total = sum(rest, total)  # The first of a type has settled the dtype.
    return total
