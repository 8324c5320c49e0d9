import tensorflow as tf


def read(x, summary, flags):
    x.shape[0].value = 3
    return x.shape.dims[0].value, summary.value[0].value, flags["size"].value, tf.log(x)
