import numpy as np


def describe(limit, other):
    if limit.size == 1:
        return float(other), float(limit[0]), "%s" % limit
    else:
        return float(limit), float(np.random.rand()), int(np.ones([1, 2]).sum())


def shadowed(float):
    return float(np.ones(1))
