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
    with tf.compat.v1.name_scope(name, "sequence_loss_by_example"):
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
