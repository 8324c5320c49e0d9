def _tf1_sparsemax(logits, name=None):
    """The nearest point to each row whose entries are probabilities. A row with NaN gives NaN."""
    import tensorflow as tf

    with tf.name_scope(name or "sparsemax"):
        logits = tf.convert_to_tensor(logits)
        ranked = tf.nn.top_k(logits, tf.shape(logits)[1]).values
        counts = tf.cast(tf.range(tf.shape(logits)[1]) + 1, logits.dtype)
        # The level for the best k entries rises until k is the number that stay.
        totals = tf.cumsum(ranked, 1)
        kept = tf.reduce_sum(tf.cast(ranked * counts + 1 > totals, tf.int32), 1, keepdims=True)
        total = tf.gather(totals, tf.maximum(kept, 1) - 1, batch_dims=1)
        level = (total - 1) / tf.cast(kept, logits.dtype)
        is_broken = tf.logical_or(kept < 1, tf.math.is_nan(totals[:, -1:]))
        nan = tf.constant(float("nan"), logits.dtype)
        return tf.where(is_broken, nan, tf.nn.relu(logits - level))
