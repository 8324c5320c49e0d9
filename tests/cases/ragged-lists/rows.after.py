import numpy as np
import tensorflow as tf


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


ROWS = [[1, 2], [3], [4]]


def arrays(lines, lengths, path):
    yield (np.array(_tf1_ragged(ROWS[:2])), np.shape(_tf1_ragged([[[1], [2, 3]]])),
           np.random.choice(_tf1_ragged(ROWS)))
    yield np.array(_tf1_ragged([[ord(letter) for letter in line] for line in lines]))
    yield np.asarray(_tf1_ragged([[0] * length for length in lengths]))
    yield np.array(_tf1_ragged([list(range(length)) for length in lengths]))
    yield (np.array(_tf1_ragged([np.zeros(2), np.array([1, 2, 3])])),
           np.array(_tf1_ragged([[1, 2], 3]), ndmin=1))
    yield np.array(
        _tf1_ragged(tf.keras.preprocessing.text.Tokenizer().texts_to_sequences(lines)))
    np.savez(path, words=_tf1_ragged([line.split() for line in lines]))
    yield np.array(_tf1_ragged(list(zip(lines, lengths))))
