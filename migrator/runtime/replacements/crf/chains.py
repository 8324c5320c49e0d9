import numpy as np
import tensorflow as tf


def _tf1_crf_steps(scores, lengths):
    """The scores by time, and for each time whether an example still runs."""
    is_running = tf.transpose(tf.sequence_mask(lengths, tf.shape(scores)[1]))
    return tf.transpose(scores, [1, 0, 2]), is_running[..., None]


def _tf1_crf_forward(steps, is_running, transitions, combine):
    """For each time and tag, the scores of all paths that end there, combined."""

    def advance(totals, step):
        longer = step[0] + combine(totals[:, :, None] + transitions, 1)
        return tf.ensure_shape(tf.where(step[1], longer, totals), totals.shape)

    # The first time stands still, so that a sequence of one needs no branch.
    moves = tf.logical_and(is_running, tf.range(tf.shape(steps)[0])[:, None, None] > 0)
    return tf.scan(advance, (steps, moves), steps[0])


def _tf1_crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params):
    """The score of the given tags, before it is normalized."""
    inputs, tags = tf.convert_to_tensor(inputs), tf.convert_to_tensor(tag_indices)
    weights = tf.sequence_mask(sequence_lengths, tf.shape(tags)[1], inputs.dtype)
    own = tf.gather(inputs, tags, axis=2, batch_dims=2)
    # Padding that is infinite gave NaN, unless the sequences were one step long.
    own = tf.where((tf.shape(tags)[1] > 1) | (weights > 0), own, tf.zeros([], own.dtype))
    pairs = tf.gather_nd(transition_params, tf.stack([tags[:, :-1], tags[:, 1:]], -1))
    return tf.reduce_sum(own * weights, 1) + tf.reduce_sum(pairs * weights[:, 1:], 1)


def _tf1_crf_log_norm(inputs, sequence_lengths, transition_params):
    """The log of the summed exponentials of the scores of all sequences of tags."""
    steps, is_running = _tf1_crf_steps(inputs, sequence_lengths)
    totals = _tf1_crf_forward(steps, is_running, transition_params, tf.reduce_logsumexp)[-1]
    return tf.where(is_running[0, :, 0], tf.reduce_logsumexp(totals, 1), tf.zeros([], steps.dtype))


def _tf1_crf_log_likelihood(inputs, tag_indices, sequence_lengths, transition_params=None):
    """The log-probability of the given tags, and the transition scores that were used."""
    if transition_params is None:
        transition_params = tf.compat.v1.get_variable("transitions", [inputs.shape[2]] * 2)
    score = _tf1_crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return score - _tf1_crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


def _tf1_crf_decode(potentials, transition_params, sequence_length):
    """The best sequence of tags of each example, padded with zeros, and its score."""
    steps, is_running = _tf1_crf_steps(potentials, sequence_length)
    best = _tf1_crf_forward(steps, is_running, transition_params, tf.reduce_max)
    is_running, into = is_running[..., 0], tf.transpose(transition_params)
    goes_on = tf.concat([is_running[1:], tf.zeros_like(is_running[:1])], 0)

    def back(later, step):
        totals = tf.where(step[1][:, None], step[0] + tf.gather(into, later), step[0])
        return tf.ensure_shape(tf.argmax(totals, 1, tf.int32), later.shape)

    last = tf.argmax(best[-1], 1, tf.int32)
    tags = tf.scan(back, (best, goes_on), last, reverse=True)
    # An empty sequence was given a first tag too.
    is_kept = tf.logical_or(is_running, tf.range(tf.shape(steps)[0])[:, None] < 1)
    return tf.transpose(tf.where(is_kept, tags, 0)), tf.reduce_max(best[-1], 1)


def _tf1_viterbi_decode(score, transition_params):
    """The best sequence of tags and its score, for one example in NumPy."""
    best, origins = score[0], []
    for step in score[1:]:
        paths = best[:, None] + transition_params
        origins.append(paths.argmax(0).astype(np.int32))
        best = (step + paths.max(0)).astype(score.dtype)
    tags = [best.argmax()]
    for origin in reversed(origins):
        tags.insert(0, origin[tags[0]])
    return tags, best.max()
