import tensorflow as tf


def thin(x, p, keep, training):
    tf.nn.dropout(x, rate=p)
    tf.nn.dropout(x, rate=p if training else 0)
    tf.nn.dropout(x, rate=0.1)
    tf.nn.dropout(x, rate=0.0)
    tf.nn.dropout(x, rate=0.25 if training else 0.0)
    tf.nn.dropout(x, rate=1 - (1 - p - p))
    tf.nn.dropout(x, rate=1 - (2 - keep))
