def _tf1_scalar_shape():
    import tensorflow as tf

    return tf.TensorShape([])
