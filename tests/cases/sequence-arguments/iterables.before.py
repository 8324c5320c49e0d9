import random

import numpy as np


def gather(table, names):
    rows = map(table.get, names)
    by_column = np.stack((table[name] for name in names), axis=1)
    return np.hstack(rows), by_column, np.vstack(table.values()), random.sample(set(names), 2)


def sparse(cells):
    from scipy.sparse import coo_matrix

    return coo_matrix((np.ones(len(cells)), zip(*cells)))
