import numpy as np
from numpy import NaN, array, float_


def describe(values, raw, int=0):
    kinds = np.float, np.bool, np.int, np.object, np.string_, float_
    low = np.NINF ** 2, np.NINF, NaN, np.math.pi, np.product(values)
    np.asscalar(values + 1), np.in1d(values, [1]), np.array(values, np.int32, copy=False)
    np.fromstring(raw, dtype=np.uint8), np.asfarray(values), array(values).tostring()
    return kinds, low, np.sctypeNA  # finding
