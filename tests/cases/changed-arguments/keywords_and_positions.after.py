import tensorflow as tf


def build(x, keep, labels):
    tf.argmax(x, 1, name="winner")
    tf.shape(x, name="extent", out_type=tf.int64)
    tf.nn.in_top_k(predictions=x, targets=labels, k=2)
    tf.nn.dropout(x, rate=1 - (keep if labels else 1.0))
    tf.nn.conv2d(x, filters=labels, strides=1, padding="SAME")
    tf.nn.top_k(x, 2, True, name="top")
    return tf.reduce_mean(
        tf.squeeze(x, axis=[0]),  # one row
        axis=1,
        keepdims = True,
    )
