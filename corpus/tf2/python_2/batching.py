"""Python 2, as it was written."""

import pickle

from _tf1_837c8f_support import _tf1_py2_div


def count_batches(rows, size):
    return _tf1_py2_div(len(rows) + size - 1, size)


def batches(rows, size):
    for start in range(0, len(rows), size):
        yield rows[start : start + size]


def vocabulary(counts):
    pairs = sorted(counts.items(), key=lambda word_count: (-word_count[1], word_count[0]))
    return dict((word, number) for number, (word, _) in enumerate(pairs))


def copied(value):
    return pickle.loads(pickle.dumps(value), encoding="latin1")


def width_of(row):
    try:
        return len(row)
    except TypeError as error:
        print("no row:", error)
        raise ValueError("not a row")
