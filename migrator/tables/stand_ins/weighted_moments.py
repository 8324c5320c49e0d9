def _tf1_weighted_moments(x, axes, frequency_weights, name=None, keep_dims=None, keepdims=None):
    """tf.nn.weighted_moments, but with NaN, not 0, where the weights add up to 0."""
    import tensorflow as tf

    keep = bool(keep_dims or keepdims)
    with tf.compat.v1.name_scope(name, "weighted_moments"):
        x = tf.convert_to_tensor(x)
        weights = tf.cast(frequency_weights, x.dtype) + tf.zeros_like(x)
        is_empty = tf.equal(tf.reduce_sum(weights, axes, keepdims=True), 0)
        moments = tf.nn.weighted_moments(x, axes, frequency_weights, keepdims=True)
        moments = [tf.where(is_empty, tf.cast(float("nan"), x.dtype), each) for each in moments]
        return tuple(each if keep else tf.squeeze(each, axes) for each in moments)
