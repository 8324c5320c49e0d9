"""Batches of sequences that are padded to one length, as [batch, time, depth]."""

import tensorflow as tf


def size(tensor, axis):
    """An int where the graph knows it, or else a tensor."""
    static = tensor.get_shape().as_list()[axis]
    return tf.shape(tensor)[axis] if static is None else static


def mask(sequences, lengths):
    """1 at each real step and 0 at the padding, as [batch, time, 1]."""
    steps = tf.range(size(sequences, 1))
    is_real = tf.less(steps, tf.expand_dims(lengths, 1))
    return tf.expand_dims(tf.cast(is_real, sequences.dtype), 2)


def mean(sequences, lengths):
    weights = mask(sequences, lengths)
    total = tf.reduce_sum(sequences * weights, axis=1)
    return total / tf.maximum(tf.reduce_sum(weights, axis=1), 1.0)


def fold(sequences, factor):
    """Joins each `factor` steps into one. Later layers need the depth to be static."""
    if factor < 1:
        raise ValueError("factor must be positive")
    depth = size(sequences, 2) * factor
    return tf.reshape(sequences, [size(sequences, 0), -1, depth])


def pad_to(sequences, length):
    missing = tf.maximum(length - size(sequences, 1), 0)
    padded = tf.pad(sequences[:, :length], [[0, 0], [0, missing], [0, 0]])
    padded.set_shape([None, length, None])
    return padded
