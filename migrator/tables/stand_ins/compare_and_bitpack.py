def _tf1_compare_and_bitpack(input, threshold, name=None):
    """Packs whether each value is above `threshold` into bytes, along the last axis."""
    import tensorflow as tf

    values = tf.convert_to_tensor(input)
    bits = values if values.dtype == tf.bool else values > tf.cast(threshold, values.dtype)
    eights = tf.concat([tf.shape(bits)[:-1], [tf.shape(bits)[-1] // 8, 8]], 0)
    worth = tf.reshape(tf.cast(bits, tf.int32), eights) * [128, 64, 32, 16, 8, 4, 2, 1]
    return tf.cast(tf.reduce_sum(worth, -1), tf.uint8, name=name or "CompareAndBitpack")
