def _tf1_compare_and_bitpack(input, threshold, name=None):
    """Packs whether each value is above `threshold` into bytes, along the last axis."""
    import tensorflow as tf

    values = tf.convert_to_tensor(input)
    bits = values if values.dtype == tf.bool else values > tf.cast(threshold, values.dtype)
    eights = tf.concat([tf.shape(bits)[:-1], [tf.shape(bits)[-1] // 8, 8]], 0)
    # Eight bytes are one number, whose product with this has their bits in its top byte.
    spread = tf.bitcast(tf.reshape(tf.cast(bits, tf.uint8), eights), tf.uint64)
    packed = tf.bitwise.right_shift(spread * tf.constant(0x8040201008040201, tf.uint64), 56)
    return tf.cast(packed, tf.uint8, name=name or "CompareAndBitpack")
