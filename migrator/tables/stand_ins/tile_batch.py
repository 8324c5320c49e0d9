def _tf1_tile_batch(t, multiplier, name=None):
    """Repeats each row of each tensor in `t`, as in tf.contrib.seq2seq."""
    import tensorflow as tf

    return tf.nest.map_structure(lambda x: tf.repeat(x, multiplier, axis=0, name=name), t)
