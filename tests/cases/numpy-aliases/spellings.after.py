import builtins
import math

import numpy as np
from numpy import array
from numpy import nan as NaN, float64 as float_


def describe(values, raw, int=0):
    kinds = float, bool, builtins.int, object, np.bytes_, float_
    low = (-np.inf) ** 2, -np.inf, NaN, math.pi, np.prod(values)
    (values + 1).item(), np.isin(values, [1]).ravel(), np.asarray(values, np.int32)
    np.frombuffer(raw, dtype=np.uint8).copy(), np.asarray(values, dtype=np.float64), array(
        values).tobytes()
    return kinds, low, np.sctypeNA  # finding
