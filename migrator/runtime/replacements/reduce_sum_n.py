def _tf1_reduce_sum_n(tensors, name=None):
    """The sum of all elements of all `tensors`, as in tf.contrib.framework."""
    import tensorflow as tf

    if not tensors:
        raise ValueError("No tensors provided.")
    sums = [tf.reduce_sum(tensor) for tensor in tensors]
    return tf.math.add_n(sums, name or "reduce_sum_n")
