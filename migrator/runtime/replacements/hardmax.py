def _tf1_hardmax(logits, name=None):
    """One-hot vectors of the largest logits, as in tf.contrib.seq2seq."""
    import tensorflow as tf

    logits = tf.convert_to_tensor(logits)
    depth = tf.compat.dimension_value(logits.shape[-1]) or tf.shape(logits)[-1]
    with tf.name_scope(name or "Hardmax"):
        return tf.one_hot(tf.argmax(logits, -1), depth, dtype=logits.dtype)
