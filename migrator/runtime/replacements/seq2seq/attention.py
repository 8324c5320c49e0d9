import collections

import tensorflow as tf
from tf_keras.src.layers.rnn import legacy_cells

from migrator.runtime.replacements.seq2seq.mechanisms import _tf1_projection


class _tf1_AttentionWrapperState(
    collections.namedtuple(
        "AttentionWrapperState",
        "cell_state attention time alignments alignment_history attention_state",
    )
):
    """The state of a cell with attention."""

    def clone(self, **changes):
        def fitted(old, new):
            is_tensor = isinstance(old, tf.Tensor) and isinstance(new, tf.Tensor)
            return tf.ensure_shape(new, old.shape) if is_tensor else new

        return tf.nest.map_structure(fitted, self, self._replace(**changes))


def _tf1_attend(mechanism, output, state, layer):
    """The attention, alignments and next state of one mechanism."""
    alignments, state = mechanism(output, state=state)
    context = tf.matmul(alignments[:, tf.newaxis], mechanism.values)[:, 0]
    return layer(tf.concat([output, context], 1)) if layer else context, alignments, state


class _tf1_AttentionWrapper(legacy_cells.RNNCell):
    """Lets `cell` look into the memory of one mechanism, or of a list of them."""

    def __init__(
        self,
        cell,
        attention_mechanism,
        attention_layer_size=None,
        alignment_history=False,
        cell_input_fn=None,
        output_attention=True,
        initial_cell_state=None,
        name=None,
        attention_layer=None,
        attention_fn=None,
        dtype=None,
    ):
        super().__init__(name=name, dtype=dtype)
        mechanisms, size = tf.nest.flatten(attention_mechanism), tf.compat.dimension_value
        widths = [size(each.values.shape[-1]) for each in mechanisms]
        layers = None if attention_layer is None else tf.nest.flatten(attention_layer)
        if layers and attention_layer_size is not None:
            raise ValueError("Only one of attention_layer_size and attention_layer should be set")
        given = layers or attention_layer_size
        if given is not None and len(tf.nest.flatten(given)) != len(mechanisms):
            raise ValueError("There must be exactly one attention layer per attention_mechanism")
        if layers:
            widths = [
                size(layer.compute_output_shape([None, cell.output_size + width])[-1])
                for layer, width in zip(layers, widths)
            ]
        elif attention_layer_size is not None:
            widths = tf.nest.flatten(attention_layer_size)
            layers = [
                _tf1_projection(width, "attention_layer", each.dtype)
                for width, each in zip(widths, mechanisms)
            ]
        self._cell, self._attention_mechanisms = cell, mechanisms
        self._is_multi = isinstance(attention_mechanism, (list, tuple))
        self._attention_layers, self._attention_layer_size = layers, sum(widths)
        self._cell_input_fn = cell_input_fn or (lambda *parts: tf.concat(parts, -1))
        self._attention_fn = attention_fn or _tf1_attend
        self._alignment_history, self._output_attention = alignment_history, output_attention
        # Keras would wrap it for tracking, and so change its type.
        object.__setattr__(self, "_initial_cell_state", initial_cell_state)

    def _item_or_tuple(self, items):
        items = tuple(items)
        return items if self._is_multi else items[0]

    def _batch_size_checks(self, batch_size, error_message):
        return [
            tf.compat.v1.assert_equal(batch_size, each.batch_size, message=error_message)
            for each in self._attention_mechanisms
        ]

    def _checked(self, tensors, batch_size):
        message = "Non-matching batch sizes between the memory and the decoder; see tile_batch"
        with tf.control_dependencies(self._batch_size_checks(batch_size, message)):
            return tf.nest.map_structure(tf.identity, tensors)

    def _state(self, cell_state, attention, time, parts):
        """`parts` has the alignments, their history and the state of each mechanism."""
        columns = map(self._item_or_tuple, zip(*parts))
        return _tf1_AttentionWrapperState(cell_state, attention, time, *columns)

    @property
    def output_size(self):
        return self._attention_layer_size if self._output_attention else self._cell.output_size

    @property
    def state_size(self):
        parts = [
            (m.alignments_size, m.alignments_size if self._alignment_history else (), m.state_size)
            for m in self._attention_mechanisms
        ]
        sizes = self._cell.state_size, self._attention_layer_size, tf.TensorShape([])
        return self._state(*sizes, parts)

    def zero_state(self, batch_size, dtype):
        inner, parts = self._initial_cell_state, []
        if inner is None:
            inner = self._cell.get_initial_state(batch_size=batch_size, dtype=dtype)
        for each in self._attention_mechanisms:
            start, history = each.initial_alignments(batch_size, dtype), ()
            if self._alignment_history:
                history = tf.TensorArray(dtype, 0, dynamic_size=True, element_shape=start.shape)
            parts.append((start, history, each.initial_state(batch_size, dtype)))
        attention = tf.zeros([batch_size, self._attention_layer_size], dtype)
        return self._state(self._checked(inner, batch_size), attention, tf.constant(0), parts)

    def call(self, inputs, state):
        if not hasattr(state, "attention_state"):
            raise TypeError(f"Expected an AttentionWrapperState, got {type(state)}")
        output, inner = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        output = self._checked(output, tf.shape(output)[0])
        attentions, parts = [], []
        for number, each in enumerate(self._attention_mechanisms):
            own, history = state.attention_state, state.alignment_history
            if self._is_multi:
                own, history = own[number], history[number]
            layer = self._attention_layers[number] if self._attention_layers else None
            attention, alignments, own = self._attention_fn(each, output, own, layer)
            history = history.write(state.time, alignments) if self._alignment_history else ()
            attentions.append(attention)
            parts.append((alignments, history, own))
        state = self._state(inner, tf.concat(attentions, 1), state.time + 1, parts)
        return state.attention if self._output_attention else output, state


_tf1_AttentionWrapper.__name__ = "AttentionWrapper"  # Its variables are named after it.
