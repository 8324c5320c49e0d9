import numpy as np


def darkest():
    return np.zeros((2, 2), "uint8").min()
