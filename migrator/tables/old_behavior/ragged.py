# mypy: ignore-errors
def _tf1_ragged(rows):
    """The array that NumPy used to make of `rows`: one of objects if they differ in length."""
    import numpy as np

    try:
        return np.asarray(rows) if isinstance(rows, (list, tuple)) else rows
    except ValueError:
        return np.array(rows, dtype=object)
