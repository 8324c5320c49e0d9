import tensorflow as tf


def order_decides(x, low, high):
    return tf.case({x < 5: low, x < 9: high})


def filled_later(x, low, high):
    branches = {x < 0: low}
    branches[x > 9] = high
    return tf.case(branches, exclusive=True)


def same_key(flag, low, high):
    return tf.case({flag: low, flag: high}, exclusive=True)


def spread(x, low, more):
    return tf.case({x < 0: low, **more}, exclusive=True)


def bracketed(x, low, high):
    return tf.case({(x < 0): low}, high)
