import numpy as np


def brightest():
    return np.uint8(200) + 100
