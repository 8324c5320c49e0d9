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

    if sum_over_timesteps or sum_over_batch:
        raise NotImplementedError("sum the result of average_across_...=False instead")
    loss_of = softmax_loss_function or tf.nn.sparse_softmax_cross_entropy_with_logits
    losses = loss_of(
        labels=tf.reshape(targets, [-1]), logits=tf.reshape(logits, [-1, tf.shape(logits)[2]])
    )
    losses = tf.reshape(losses, tf.shape(weights)) * weights
    axes = [0] * bool(average_across_batch) + [1] * bool(average_across_timesteps)
    if not axes:
        return losses
    return tf.math.divide_no_nan(tf.reduce_sum(losses, axes), tf.reduce_sum(weights, axes), name)
