# mypy: ignore-errors
def _tf1_ragged(rows):
    """`rows`, or if they differ in length the array of objects that NumPy used to make of them."""
    import numpy as np

    try:
        np.shape(rows)
    except ValueError:
        return np.array(rows, dtype=object)
    return rows
