import collections
import math

import tensorflow as tf

from migrator.runtime.replacements.seq2seq.decoding import _tf1_decoded_size, _tf1_Decoder
from migrator.runtime.replacements.seq2seq.helpers import _tf1_embedder

_tf1_BeamSearchDecoderState = collections.namedtuple(
    "BeamSearchDecoderState", "cell_state log_probs finished lengths accumulated_attention_probs"
)
_tf1_BeamSearchDecoderOutput = collections.namedtuple(
    "BeamSearchDecoderOutput", "scores predicted_ids parent_ids"
)
_tf1_FinalBeamSearchDecoderOutput = collections.namedtuple(
    "FinalBeamDecoderOutput", "predicted_ids beam_search_decoder_output"
)


def _tf1_beam_places(parents, lengths):
    """For each time and last beam: where in the flat `parents` its path then was.

    `lengths` has an entry for each beam. All stretches of time are walked at once, and then joined.
    """
    times, rows, width = tf.unstack(tf.shape(parents), 3)
    size, beams = tf.size(parents), tf.range(rows * width)
    count, own = tf.size(beams), beams % tf.maximum(width, 1)
    time = tf.range(times)[:, None]
    chosen = tf.where(time < lengths, tf.reshape(parents, [times, count]), own)[1:]
    earlier = chosen + (time[:-1] * count + (beams - own))
    # A path through no beam stays at `size`, and fails a gather.
    earlier = tf.where((chosen >= 0) & (chosen < width), earlier, size)
    earlier = tf.concat([beams, tf.reshape(earlier, [-1]), [size]], 0)

    span = tf.cast(tf.sqrt(tf.cast(times, tf.float32)), tf.int32) + 1
    stretches = tf.maximum(times - 1, 0) // span + 1
    junk = stretches * span - times  # The first stretch starts before time does.
    firsts = tf.range(stretches)[:, None] * span - junk

    def walked(first, step, amount):
        """`first` and each `step` from it, in reverse order, and where one more step ends."""
        _, last, record = tf.while_loop(
            lambda at, *_: at >= 0,
            lambda at, now, record: (at - 1, step(now, at), record.write(at, now)),
            (amount - 1, first, tf.TensorArray(tf.int32, amount, infer_shape=False)),
            (tf.TensorShape([]), tf.TensorShape([None]), tf.TensorShape(None)),
        )
        return record.stack(), last

    ends = tf.reshape(tf.maximum(firsts + span - 1, 0) * count + beams, [-1])
    within, exits = walked(ends, lambda now, _: tf.gather(earlier, now), span)
    exits = tf.where(exits < tf.maximum(size, count), exits % tf.maximum(count, 1), size)
    entries, _ = walked(
        (stretches - 1) * count + beams,
        lambda now, at: tf.gather(exits, now) + (at - 1) * count,
        stretches,
    )
    places = tf.transpose(tf.gather(within, entries, axis=1), [1, 0, 2])
    return tf.reshape(places, [stretches * span, count])[junk:]


def _tf1_gather_tree(step_ids, parent_ids, max_sequence_lengths, end_token, name=None):
    """The ids along each beam's path, with nothing but `end_token` after the first."""
    step_ids = tf.convert_to_tensor(step_ids)
    shape = tf.shape(step_ids)
    lengths = tf.reshape(tf.tile(tf.reshape(max_sequence_lengths, [-1, 1]), [1, shape[2]]), [-1])
    ids = tf.gather(tf.reshape(step_ids, [-1]), _tf1_beam_places(parent_ids, lengths))
    time = tf.range(shape[0])[:, None]
    lengths = tf.minimum(
        tf.reduce_min(tf.where(tf.equal(ids, end_token), time, lengths), 0), lengths
    )
    ids = tf.reshape(tf.where(time < lengths, ids, end_token), shape)
    return tf.ensure_shape(ids, step_ids.shape, name or "GatherTree")


class _tf1_BeamSearchDecoder(_tf1_Decoder):
    """Keeps the `beam_width` best continuations of each example."""

    def __init__(
        self,
        cell,
        embedding,
        start_tokens,
        end_token,
        initial_state,
        beam_width,
        output_layer=None,
        length_penalty_weight=0.0,
        coverage_penalty_weight=0.0,
        reorder_tensor_arrays=True,
    ):
        self._cell, self._output_layer = cell, output_layer
        self._embedding_fn, self._beam_width = _tf1_embedder(embedding), beam_width
        self._length_penalty_weight = length_penalty_weight
        self._coverage_penalty_weight = coverage_penalty_weight
        self._reorder_tensor_arrays = reorder_tensor_arrays
        starts = tf.convert_to_tensor(start_tokens, tf.int32)
        self._end_token = tf.convert_to_tensor(end_token, tf.int32)
        starts.shape.assert_has_rank(1)
        self._end_token.shape.assert_has_rank(0)
        self._batch_size = tf.size(starts)
        self._start_tokens = tf.tile(starts[:, None], [1, beam_width])
        self._start_inputs = self._embedding_fn(self._start_tokens)
        self._initial_cell_state = self._split(initial_state)

    @staticmethod
    def _each(change, parts, least_rank):
        def changed(part):
            is_kept = isinstance(part, tf.TensorArray) or part.shape.rank < least_rank
            return part if is_kept else change(part)

        return tf.nest.map_structure(changed, parts)

    def _regrouped(self, parts, axes, sizes):
        """Gives the first `axes` of each tensor these sizes."""
        known = [tf.get_static_value(tf.convert_to_tensor(size)) for size in sizes]

        def regroup(part):
            result = tf.reshape(part, tf.concat([sizes, tf.shape(part)[axes:]], 0))
            result.set_shape(tf.TensorShape(known).concatenate(part.shape[axes:]))
            return result

        return self._each(regroup, parts, axes)

    def _split(self, parts):
        return self._regrouped(parts, 1, [self._batch_size, self._beam_width])

    def _merged(self, parts):
        rows = tf.get_static_value(self._batch_size)
        rows = self._batch_size if rows is None else int(rows)
        return self._regrouped(parts, 2, [rows * self._beam_width])

    def _attention_in(self, cell_state):
        """The mean alignments of all attention, if coverage counts."""
        if not tf.is_tensor(self._coverage_penalty_weight) and not self._coverage_penalty_weight:
            return None
        is_stack = isinstance(cell_state, tuple) and not hasattr(cell_state, "alignments")
        means = [
            tf.reduce_mean(tf.nest.flatten(state.alignments), 0)
            for state in (cell_state if is_stack else [cell_state])
            if hasattr(state, "alignments")
        ]
        if not means:
            raise ValueError("coverage_penalty_weight must be 0.0 if no cell is attentional.")
        return tf.reduce_mean(means, 0)

    @property
    def batch_size(self):
        return self._batch_size

    @property
    def tracks_own_finished(self):
        return True

    @property
    def output_size(self):
        return _tf1_BeamSearchDecoderOutput(*[tf.TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self):
        dtype = tf.nest.flatten(self._initial_cell_state)[0].dtype
        size = _tf1_decoded_size(self._cell, self._output_layer)
        scores = tf.nest.map_structure(lambda _: dtype, size)
        return _tf1_BeamSearchDecoderOutput(scores, tf.int32, tf.int32)

    def initialize(self, name=None):
        # All beams start alike, so only the first is alive.
        lengths = tf.zeros_like(self._start_tokens, tf.int64)
        done = lengths < tf.range(self._beam_width, dtype=tf.int64)
        dtype = tf.nest.flatten(self._initial_cell_state)[0].dtype
        log_probs = tf.where(done, tf.constant(-math.inf, dtype), tf.zeros([], dtype))
        covered = self._attention_in(self._initial_cell_state)
        state = (
            self._initial_cell_state,
            log_probs,
            done,
            lengths,
            () if covered is None else covered,
        )
        return done, self._start_inputs, _tf1_BeamSearchDecoderState(*state)

    def _scores(self, totals, state, is_end, covered):
        grows = tf.logical_not(tf.logical_or(state.finished[..., None], is_end))
        lengths = tf.cast(state.lengths[..., None] + tf.cast(grows, tf.int64), tf.float32)
        penalty = ((5.0 + lengths) / 6.0) ** self._length_penalty_weight
        scores = totals / tf.cast(penalty, totals.dtype)
        if covered is None:
            return scores
        shares = tf.where(tf.equal(covered, 0.0), 1.0, tf.minimum(covered, 1.0))
        coverage = tf.reduce_sum(tf.math.log(shares), 2) * tf.cast(state.finished, tf.float32)
        return scores + (coverage * self._coverage_penalty_weight)[..., None]

    def step(self, time, inputs, state, name=None):
        logits, inner = self._split(self._cell(*self._merged((inputs, state.cell_state))))
        if self._output_layer is not None:
            logits = self._output_layer(logits)
        words, was_done = tf.shape(logits)[-1], state.finished[..., None]
        is_end = tf.equal(tf.range(words), self._end_token)
        # A finished beam can only end again, at no cost.
        idle = tf.where(is_end, tf.zeros([], logits.dtype), logits.dtype.min)
        totals = state.log_probs[..., None] + tf.where(was_done, idle, tf.nn.log_softmax(logits))
        covered = self._attention_in(inner)
        if covered is not None:
            covered = state.accumulated_attention_probs + tf.where(was_done, 0.0, covered)

        flat = [self._batch_size, -1]
        scores = tf.reshape(self._scores(totals, state, is_end, covered), flat)
        scores, best = tf.nn.top_k(scores, self._beam_width)
        for each in scores, best:
            each.set_shape(state.finished.shape)
        parents, ids = best // words, best % words

        def inherited(part):
            return tf.ensure_shape(tf.gather(part, parents, axis=1, batch_dims=1), part.shape)

        had_ended = inherited(state.finished)
        state = _tf1_BeamSearchDecoderState(
            self._each(inherited, inner, 2),
            tf.ensure_shape(tf.gather(tf.reshape(totals, flat), best, batch_dims=1), best.shape),
            tf.logical_or(had_ended, tf.equal(ids, self._end_token)),
            inherited(state.lengths) + tf.cast(tf.logical_not(had_ended), tf.int64),
            () if covered is None else inherited(covered),
        )
        all_done = tf.reduce_all(state.finished)
        inputs = tf.cond(all_done, lambda: self._start_inputs, lambda: self._embedding_fn(ids))
        return _tf1_BeamSearchDecoderOutput(scores, ids, parents), state, inputs, state.finished

    def _in_beam_order(self, record, parents, lengths):
        """A history in the cell's state, such as that of the alignments, along the last beams."""
        if not isinstance(record, tf.TensorArray) or not record.element_shape.rank:
            return record
        rows, width = tf.get_static_value(self._batch_size), self._beam_width
        if rows is not None:
            shape = record.element_shape
            fits = [shape[:1].is_compatible_with([rows * width])]
            if not any([*fits, shape[:2].is_compatible_with([rows, width])]):
                return record
        steps = record.stack()
        longest = tf.repeat(tf.cast(tf.reduce_max(lengths, 1), tf.int32), width)
        places = tf.reshape(_tf1_beam_places(parents, longest), tf.shape(parents))
        is_running = tf.range(tf.shape(parents, tf.int64)[0])[:, None, None] < lengths
        beams = tf.where(is_running, places % width, tf.range(width))
        by_beam = tf.reshape(steps, tf.concat([tf.shape(parents), [-1]], 0))
        ordered = tf.reshape(tf.gather(by_beam, beams, axis=2, batch_dims=2), tf.shape(steps))
        return tf.ensure_shape(ordered, steps.shape)

    def finalize(self, outputs, final_state, sequence_lengths):
        parents, lengths = outputs.parent_ids, final_state.lengths
        longest = tf.cast(tf.reduce_max(lengths, 1), tf.int32)
        ids = _tf1_gather_tree(outputs.predicted_ids, parents, longest, self._end_token)
        if self._reorder_tensor_arrays:
            inner = tf.nest.map_structure(
                lambda part: self._in_beam_order(part, parents, lengths), final_state.cell_state
            )
            final_state = final_state._replace(cell_state=inner)
        return _tf1_FinalBeamSearchDecoderOutput(ids, outputs), final_state
