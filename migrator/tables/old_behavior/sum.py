# mypy: ignore-errors
def _tf1_sum(items, start=0):
    """`sum`, which on NumPy 1 added small scalars in 64 bits, since it starts from Python's 0."""
    import numpy as np

    for item in items:
        if isinstance(item, np.generic) and not isinstance(start, (np.generic, np.ndarray)):
            start = np.asarray(start)[()]
        start = start + item
    return start
