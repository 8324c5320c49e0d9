def _tf1_logdet(matrix, name=None):
    """tf.linalg.logdet from a Cholesky factor, so that it is real for a complex matrix too."""
    import tensorflow as tf

    with tf.name_scope(name or "logdet"):
        diagonal = tf.linalg.diag_part(tf.linalg.cholesky(matrix))
        return 2.0 * tf.reduce_sum(tf.math.log(tf.math.real(diagonal)), -1)


def _tf1_weighted_moments(x, axes, frequency_weights, name=None, keep_dims=None, keepdims=None):
    """tf.nn.weighted_moments, but with NaN, not 0, where the weights add up to 0."""
    import tensorflow as tf

    with tf.name_scope(name or "weighted_moments"):
        given = tf.convert_to_tensor(x)
        x = tf.cast(given, tf.float32) if given.dtype == tf.float16 else given
        weights = tf.cast(tf.convert_to_tensor(frequency_weights), x.dtype)
        share = 1 / tf.reduce_sum(weights + tf.zeros_like(x), axes, keepdims=True)

        def average(values):
            return tf.reduce_sum(weights * values, axes, keepdims=True) * share

        mean = average(x)
        moments = [mean, average(tf.math.squared_difference(x, mean))]
        if not (keep_dims or keepdims):
            moments = [tf.squeeze(each, axes) for each in moments]
        return tuple(tf.cast(each, given.dtype) for each in moments)


logdet = _tf1_logdet


def values(x, w):
    yield _tf1_logdet(x), _tf1_logdet(x), logdet(x), map(_tf1_logdet, x)
    yield _tf1_weighted_moments(x, [0], w), _tf1_weighted_moments(x, [0], w)
