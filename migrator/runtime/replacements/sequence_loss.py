def _tf1_sequence_loss(
    logits,
    targets,
    weights,
    average_across_timesteps=True,
    average_across_batch=True,
    sum_over_timesteps=False,
    sum_over_batch=False,
    softmax_loss_function=None,
    name=None,
):
    """Weighted cross-entropy of a batch of sequences, as in tf.contrib.seq2seq."""
    import tensorflow as tf

    ranks = [("Logits", logits, 3), ("Targets", targets, 2), ("Weights", weights, 2)]
    for what, tensor, rank in ranks:
        if len(tensor.shape) != rank:
            raise ValueError(f"{what} must be a tensor of rank {rank}")
    averaged = [0] * bool(average_across_batch) + [1] * bool(average_across_timesteps)
    summed = [0] * bool(sum_over_batch) + [1] * bool(sum_over_timesteps)
    if set(averaged) & set(summed):
        raise ValueError("average_across_... and sum_over_... cannot be set to True at same time.")
    with tf.name_scope(name or "sequence_loss"):
        loss_of = softmax_loss_function or tf.nn.sparse_softmax_cross_entropy_with_logits
        rows = tf.reshape(logits, [-1, tf.shape(logits)[2]])
        losses = loss_of(labels=tf.reshape(targets, [-1]), logits=rows) * tf.reshape(weights, [-1])
        axes = averaged or summed  # An average leaves the other axis alone, even if asked to sum.
        if len(axes) < 2:
            losses = tf.reshape(losses, tf.shape(logits)[:2])
        if not axes:
            return losses
        counted = weights if averaged else tf.cast(tf.not_equal(weights, 0), losses.dtype)
        total = tf.reduce_sum(losses, axes if len(axes) < 2 else None)
        return tf.math.divide_no_nan(total, tf.reduce_sum(counted, axes))
