import numpy as np
from numpy import msort, irr  # finding


def measure(values):
    padded = np.lib.pad(msort(values), 1)
    try:
        limits = np.MachAr()
    except AttributeError:
        limits = np.finfo(float)
    return np.npv(0.1, np.asfarray(padded, np.float32)), limits  # finding
