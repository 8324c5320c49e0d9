def _tf1_periodic_resample(values, shape, name=None):
    """Spreads the axis that `shape` leaves open over the others, each a multiple of what it was."""
    import tensorflow as tf

    values = tf.convert_to_tensor(values)
    sizes, wanted = values.shape.as_list(), tf.TensorShape(shape).as_list()
    source = wanted.index(None)
    others = [axis for axis in range(len(wanted)) if axis != source]
    if any(not sizes[axis] or wanted[axis] % sizes[axis] for axis in others):
        raise NotImplementedError(f"{wanted} is no multiple of the known shape {sizes}")
    # The open axis is split into a factor for each other axis, the last first, and what stays.
    factors = [wanted[axis] // sizes[axis] for axis in others[::-1]]
    split = tf.reshape(
        tf.transpose(values, [*others, source]), [*(sizes[axis] for axis in others), *factors, -1]
    )
    order = [[place, 2 * len(others) - 1 - place] for place in range(len(others))]
    order.insert(source, [2 * len(others)])
    mixed = tf.transpose(split, [axis for pair in order for axis in pair])
    wanted[source] = -1
    return tf.reshape(mixed, wanted, name or "PeriodicResample")
