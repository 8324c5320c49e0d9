def _tf1_matrix_shape(rows, cols):
    import tensorflow as tf

    return tf.TensorShape([rows, cols])
