def _tf1_tile_batch(t, multiplier, name=None):
    """Repeats each row of each tensor in `t`, as in tf.contrib.seq2seq."""
    import tensorflow as tf

    def repeat_rows(rows):
        rows = tf.convert_to_tensor(rows)
        size, count = tf.compat.dimension_value(rows.shape[0]), tf.get_static_value(multiplier)
        known = None if size is None or count is None else size * int(count)
        copies = tf.repeat(rows, multiplier, axis=0)
        result = tf.reshape(copies, tf.shape(copies))
        result.set_shape([known, *rows.shape[1:]])
        return result

    with tf.name_scope(name or "tile_batch"):
        return tf.nest.map_structure(repeat_rows, t)
