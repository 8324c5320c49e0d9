import tensorflow as tf


def build(x, keep, labels):
    tf.argmax(x, 1, "winner")
    tf.shape(x, "extent", tf.int64)
    tf.nn.in_top_k(x, labels, 2)
    tf.nn.dropout(x, keep_prob=keep if labels else 1.0)
    tf.nn.conv2d(x, filter=labels, strides=1, padding="SAME")
    tf.nn.top_k(x, 2, True, "top")
    return tf.reduce_mean(
        tf.squeeze(x, squeeze_dims=[0]),  # one row
        reduction_indices=1,
        keep_dims = True,
    )
