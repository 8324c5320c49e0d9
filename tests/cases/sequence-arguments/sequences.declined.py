import numpy as np


def gather(rows, map, other):
    return np.stack(rows), np.stack(map(rows)), other.stack(row for row in rows)
