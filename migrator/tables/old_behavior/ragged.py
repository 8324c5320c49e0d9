# mypy: ignore-errors
def _tf1_ragged(rows):
    """The array that NumPy used to make of `rows`: one of objects if they differ in length."""
    import numpy as np

    try:
        return np.asarray(rows) if isinstance(rows, (list, tuple)) else rows
    except ValueError:
        items = np.array(rows, dtype=object)
    # After a number, an array of one element counted as a number.
    if np.isscalar(items.flat[0]) and all(
        getattr(x, "size", np.isscalar(x)) == 1 for x in items.flat
    ):
        return np.array([np.ravel(item)[0] for item in items.flat]).reshape(items.shape)
    return items
