import tensorflow as tf


def _tf1_sequence_loss_by_example(
    logits, targets, weights, average_across_timesteps=True, softmax_loss_function=None, name=None
):
    """The weighted cross-entropy of each example, from lists with one tensor for each time."""

    def entropy(labels, logits):
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.reshape(labels, [-1]), logits)

    if not len(logits) == len(targets) == len(weights):
        raise ValueError("Lengths of logits, weights, and targets must be the same")
    loss = softmax_loss_function or entropy
    steps = zip(logits, targets, weights)
    with tf.name_scope(name or "sequence_loss_by_example"):
        total = tf.add_n([loss(labels=ids, logits=guess) * weight for guess, ids, weight in steps])
        return total / (tf.add_n(weights) + 1e-12) if average_across_timesteps else total


def _tf1_rnn_decoder(decoder_inputs, initial_state, cell, loop_function=None, scope=None):
    """Unrolls `cell`. With `loop_function`, each input but the first comes from an output."""
    outputs, state = [], initial_state
    with tf.compat.v1.variable_scope(scope or "rnn_decoder") as variables:
        for time, inputs in enumerate(decoder_inputs):
            if time and loop_function:
                with tf.compat.v1.variable_scope("loop_function", reuse=True):
                    inputs = loop_function(outputs[-1], time)
            if time:
                variables.reuse_variables()
            output, state = cell(inputs, state)
            outputs.append(output)
    return outputs, state


def _tf1_legacy_sequence_loss(
    logits,
    targets,
    weights,
    average_across_timesteps=True,
    average_across_batch=True,
    softmax_loss_function=None,
    name=None,
):
    """The sum or the mean of the losses of a batch's examples."""
    with tf.name_scope(name or "sequence_loss"):
        losses = _tf1_sequence_loss_by_example(
            logits, targets, weights, average_across_timesteps, softmax_loss_function
        )
        total = tf.reduce_sum(losses)
        examples = tf.shape(targets[0])[0]
        return total / tf.cast(examples, total.dtype) if average_across_batch else total


def _tf1_model_with_buckets(
    encoder_inputs,
    decoder_inputs,
    targets,
    weights,
    buckets,
    seq2seq,
    softmax_loss_function=None,
    per_example_loss=False,
    name=None,
):
    """The outputs and the loss of `seq2seq` for each pair of lengths, with shared variables."""
    v1, (most_read, most_written) = tf.compat.v1, buckets[-1]
    if len(encoder_inputs) < most_read or min(len(targets), len(weights)) < most_written:
        raise ValueError("Length of inputs must be at least that of last bucket.")
    loss = _tf1_sequence_loss_by_example if per_example_loss else _tf1_legacy_sequence_loss
    outputs, losses = [], []
    with v1.name_scope(name, "model_with_buckets"):
        for read, written in buckets:
            with v1.variable_scope(v1.get_variable_scope(), reuse=bool(outputs) or None):
                outputs.append(seq2seq(encoder_inputs[:read], decoder_inputs[:written])[0])
                wanted = outputs[-1], targets[:written], weights[:written]
                losses.append(loss(*wanted, softmax_loss_function=softmax_loss_function))
    return outputs, losses
