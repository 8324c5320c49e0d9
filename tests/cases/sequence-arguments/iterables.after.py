import random

import numpy as np


def gather(table, names):
    rows = map(table.get, names)
    by_column = np.stack([table[name] for name in names], axis=1)
    return (np.hstack(list(rows)), by_column, np.vstack(list(table.values())),
            random.sample(list(set(names)), 2))


def sparse(cells):
    from scipy.sparse import coo_matrix

    return coo_matrix((np.ones(len(cells)), list(zip(*cells))))
