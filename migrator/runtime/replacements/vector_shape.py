def _tf1_vector_shape(length):
    import tensorflow as tf

    return tf.TensorShape([length])
