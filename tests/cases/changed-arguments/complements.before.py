import tensorflow as tf


def thin(x, p, keep, training):
    tf.nn.dropout(x, 1.0 - p)
    tf.nn.dropout(x, keep_prob=1 - (p if training else 0))
    tf.nn.dropout(x, 0.9)
    tf.nn.dropout(x, 1)
    tf.nn.dropout(x, 0.75 if training else 1.0)
    tf.nn.dropout(x, 1 - p - p)
    tf.nn.dropout(x, 2 - keep)
