import tensorflow as tf


def _tf1_with_batch_of(output_shape, result):
    """A transposed convolution took its static batch size from there, and now from its input."""
    sizes = tf.get_static_value(output_shape, partial=True)
    batch = None if sizes is None else tf.compat.dimension_value(tf.get_static_value(sizes[0]))
    if batch is not None and batch >= 0 and result.shape.rank:
        result.set_shape([int(batch)] + [None] * (result.shape.rank - 1))
    return result


def _tf1_conv2d_transpose(
    value=None,
    filter=None,
    output_shape=None,
    strides=None,
    padding="SAME",
    data_format="NHWC",
    name=None,
    input=None,
    filters=None,
    dilations=None,
):
    given = value if input is None else input, filter if filters is None else filters
    options = strides, padding, data_format, dilations, name
    return _tf1_with_batch_of(output_shape, tf.nn.conv2d_transpose(*given, output_shape, *options))


def _tf1_conv1d_transpose(input, filters, output_shape, *options, **named):
    result = tf.nn.conv1d_transpose(input, filters, output_shape, *options, **named)
    return _tf1_with_batch_of(output_shape, result)


def _tf1_atrous_conv2d_transpose(value, filters, output_shape, *options, **named):
    result = tf.nn.atrous_conv2d_transpose(value, filters, output_shape, *options, **named)
    return _tf1_with_batch_of(output_shape, result)
