import tensorflow as tf


def sizes(x, input_shape):
    dims = x.get_shape()
    rows, columns = x.shape[:2]
    half = tf.compat.dimension_value(dims[1] // 2)
    return ([tf.compat.dimension_value(d) for d in x.shape], tf.compat.dimension_value(rows),
            tf.compat.dimension_value(input_shape[-1]), half, tf.log(x))
