import collections

import tensorflow as tf


def _tf1_swap_batch_and_time(tensor):
    rank = tensor.shape.rank
    if rank is None:
        return tf.transpose(tensor, tf.concat([[1, 0], tf.range(2, tf.rank(tensor))], 0))
    return tensor if rank < 2 else tf.transpose(tensor, [1, 0, *range(2, rank)])


def _tf1_decoded_size(cell, layer):
    """The shape of one example's output, once it has been through `layer`."""
    if layer is None:
        return cell.output_size
    batched = tf.nest.map_structure(tf.TensorShape([None]).concatenate, cell.output_size)
    return tf.nest.map_structure(lambda shape: shape[1:], layer.compute_output_shape(batched))


class _tf1_Decoder:
    """What `dynamic_decode` runs. It also has `batch_size`, `output_size` and `output_dtype`."""

    @property
    def tracks_own_finished(self):
        return False

    def initialize(self, name=None):
        """Returns which examples are finished, the first inputs and the first state."""
        raise NotImplementedError

    def step(self, time, inputs, state, name=None):
        """Returns the outputs, the next state and inputs, and which examples are finished."""
        raise NotImplementedError

    def finalize(self, outputs, final_state, sequence_lengths):
        raise NotImplementedError


def _tf1_dynamic_decode(
    decoder,
    output_time_major=False,
    impute_finished=False,
    maximum_iterations=None,
    parallel_iterations=32,
    swap_memory=False,
    scope=None,
):
    """Steps `decoder` until all examples finish; returns outputs, last state and lengths."""
    v1, each = tf.compat.v1, tf.nest.map_structure

    def empty_record(size, dtype):
        shape = None
        if isinstance(size, tf.TensorShape) and size.rank != 0:
            rows = tf.get_static_value(tf.convert_to_tensor(decoder.batch_size))
            shape = tf.TensorShape([rows]).concatenate(size)
        return tf.TensorArray(dtype, size=0, dynamic_size=True, element_shape=shape)

    def advance(time, done, lengths, inputs, state, records):
        def blank(output):
            return v1.where(done, tf.zeros_like(output), output)

        def hold(new, old):
            if isinstance(old, tf.TensorArray):
                return new
            new.set_shape(old.shape)
            return new if new.shape.rank == 0 else v1.where(done, old, new)

        outputs, new_state, new_inputs, ended = decoder.step(time, inputs, state)
        if impute_finished:
            outputs, new_state = each(blank, outputs), each(hold, new_state, state)
        records = each(lambda record, output: record.write(time, output), records, outputs)
        lengths = v1.where(done, lengths, tf.zeros_like(lengths) + time + 1)
        ended = ended if decoder.tracks_own_finished else tf.logical_or(ended, done)
        return time + 1, ended, lengths, new_inputs, new_state, records

    with v1.variable_scope(scope, "decoder"):
        done, inputs, state = decoder.initialize()
        if maximum_iterations is not None:
            maximum_iterations = tf.convert_to_tensor(maximum_iterations, tf.int32)
        records = each(empty_record, decoder.output_size, decoder.output_dtype)
        _, _, lengths, _, state, records = v1.while_loop(
            lambda time, done, *_: tf.logical_not(tf.reduce_all(done)),
            advance,
            (tf.constant(0), done, tf.zeros_like(done, tf.int32), inputs, state, records),
            parallel_iterations=parallel_iterations,
            swap_memory=swap_memory,
            maximum_iterations=maximum_iterations,
        )
        outputs = each(lambda record: record.stack(), records)
        try:  # noqa: SIM105
            outputs, state = decoder.finalize(outputs, state, lengths)
        except NotImplementedError:
            pass
        if not output_time_major:
            outputs = each(_tf1_swap_batch_and_time, outputs)
    return outputs, state, lengths


_tf1_BasicDecoderOutput = collections.namedtuple("BasicDecoderOutput", "rnn_output sample_id")


class _tf1_BasicDecoder(_tf1_Decoder):
    """Runs `cell`, and lets `helper` choose each next input."""

    def __init__(self, cell, helper, initial_state, output_layer=None):
        self._cell, self._helper = cell, helper
        self._initial_state, self._output_layer = initial_state, output_layer

    def _rnn_output_size(self):
        return _tf1_decoded_size(self._cell, self._output_layer)

    @property
    def batch_size(self):
        return self._helper.batch_size

    @property
    def output_size(self):
        return _tf1_BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self):
        dtype = tf.nest.flatten(self._initial_state)[0].dtype
        dtypes = tf.nest.map_structure(lambda _: dtype, self._rnn_output_size())
        return _tf1_BasicDecoderOutput(dtypes, self._helper.sample_ids_dtype)

    def initialize(self, name=None):
        return (*self._helper.initialize(), self._initial_state)

    def step(self, time, inputs, state, name=None):
        outputs, state = self._cell(inputs, state)
        if self._output_layer is not None:
            outputs = self._output_layer(outputs)
        seen = {"time": time, "outputs": outputs, "state": state}
        ids = self._helper.sample(**seen)
        done, inputs, state = self._helper.next_inputs(sample_ids=ids, **seen)
        return _tf1_BasicDecoderOutput(outputs, ids), state, inputs, done
