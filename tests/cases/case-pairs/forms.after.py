import tensorflow as tf


def one_branch(kind, plain, other):
    branches = [
        (tf.equal(kind, "plain"), plain),  # The common one.
    ]
    return tf.case(branches, default=other)


def exclusive(x, low, high):
    return tf.case([(tf.less(x, 0), low), (tf.greater(x, 9), high)],
                   exclusive=True)
