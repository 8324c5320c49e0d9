import tensorflow as tf


def sizes(x, input_shape):
    dims = x.get_shape()
    rows, columns = x.shape[:2]
    half = (dims[1] // 2).value
    return [d.value for d in x.shape], rows.value, input_shape[-1].value, half, tf.log(x)
