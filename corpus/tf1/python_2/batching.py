"""Python 2, as it was written."""

import cPickle as pickle


def count_batches(rows, size):
    return (len(rows) + size - 1) / size


def batches(rows, size):
    for start in xrange(0, len(rows), size):
        yield rows[start : start + size]


def vocabulary(counts):
    pairs = sorted(counts.iteritems(), key=lambda (word, count): (-count, word))
    return dict((word, number) for number, (word, _) in enumerate(pairs))


def copied(value):
    return pickle.loads(pickle.dumps(value))


def width_of(row):
    try:
        return len(row)
    except TypeError, error:
        print "no row:", error
        raise ValueError, "not a row"
