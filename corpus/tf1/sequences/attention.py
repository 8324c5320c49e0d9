"""Dot-product attention of one query over rows of keys."""

import tensorflow as tf


def weights(query, keys, temperature=1.0):
    scores = tf.reduce_sum(keys * query, axis=1) / temperature
    raised = tf.exp(scores - tf.reduce_max(scores))
    return raised / tf.reduce_sum(raised)


def weighted_keys(query, keys):
    """Each key times its weight."""
    return keys * tf.expand_dims(weights(query, keys), 1)


def best(query, keys):
    return tf.argmax(weights(query, keys), axis=0)
