import tensorflow as tf


def _tf1_alpha_dropout(x, keep_prob, noise_shape=None, seed=None, name=None):
    """Dropout that keeps the mean and the variance of what SELU gives."""
    with tf.name_scope(name or "alpha_dropout"):
        x = tf.convert_to_tensor(x, name="x")
        keep = tf.convert_to_tensor(keep_prob, x.dtype, name="keep_prob")
        known = tf.get_static_value(keep)
        if known is not None and not 0 < known <= 1:
            raise ValueError(f"keep_prob must be in the range (0, 1], got {keep_prob}")
        if known == 1:
            return x
        floor = -1.7580993408473766  # What SELU tends to.
        shape = tf.shape(x) if noise_shape is None else noise_shape
        kept = tf.floor(tf.add(keep, tf.random.uniform(shape, seed=seed, dtype=x.dtype), "noise"))
        scale = tf.math.rsqrt(keep + keep * (1 - keep) * floor**2)
        dropped = kept * x + floor * (1 - kept)
        return scale * dropped + -scale * floor * (1 - keep)
