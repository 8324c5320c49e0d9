def _tf1_ragged(rows):
    """The array that NumPy used to make of `rows`: one of objects if they differ in length."""
    import numpy as np

    try:
        return np.asarray(rows) if isinstance(rows, (list, tuple)) else rows
    except ValueError:
        items = np.array(rows, dtype=object)
    # Beside numbers, an array of one element could be cast as a number.
    if any(map(np.isscalar, items.flat)):
        for place, item in np.ndenumerate(items):
            if isinstance(item, np.ndarray) and item.size == 1:
                items[place] = item.flat[0]
    return items
