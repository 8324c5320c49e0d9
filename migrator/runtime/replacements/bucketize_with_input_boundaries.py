def _tf1_bucketize_with_input_boundaries(input, boundaries, name=None):
    """How many of the sorted `boundaries` are at or below each value."""
    import tensorflow as tf

    values = tf.convert_to_tensor(input)
    edges = tf.cast(tf.convert_to_tensor(boundaries, tf.float32), values.dtype)
    buckets = tf.searchsorted(edges, tf.reshape(values, [-1]), side="right")
    return tf.reshape(buckets, tf.shape(values), name=name or "BucketizeWithInputBoundaries")
