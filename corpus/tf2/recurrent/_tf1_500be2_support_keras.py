# migrator: support module, format 1, checksum 4e649254
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import tensorflow as tf
from tf_keras.src.layers.rnn import legacy_cells
from tf_keras.src.legacy_tf_layers import core

if __package__:
    from ._tf1_500be2_support import _tf1_AttentionWrapperState
else:
    from _tf1_500be2_support import _tf1_AttentionWrapperState
if __package__:
    from ._tf1_500be2_support import _tf1_BaseAttentionMechanism
else:
    from _tf1_500be2_support import _tf1_BaseAttentionMechanism
if __package__:
    from ._tf1_500be2_support import _tf1_Linear
else:
    from _tf1_500be2_support import _tf1_Linear
if __package__:
    from ._tf1_500be2_support import _tf1_attend
else:
    from _tf1_500be2_support import _tf1_attend


def _tf1_projection(units, name, dtype):
    return core.Dense(units, use_bias=False, name=name, dtype=dtype or tf.float32)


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


class _tf1_CellWrapper(legacy_cells.RNNCell):
    """A cell with the state of the cell inside it."""

    def __init__(self, cell, reuse=None):
        super().__init__(_reuse=reuse)
        self._cell, self._affine = cell, None

    state_size = property(lambda self: self._cell.state_size)
    output_size = property(lambda self: self._cell.output_size)

    def zero_state(self, batch_size, dtype):
        return self._cell.zero_state(batch_size, dtype)

    def _projected(self, values, size, activation):
        if self._affine is None:
            self._affine = _tf1_Linear(values, size, True)
        values = self._affine(values)
        return activation(values) if activation else values


class _tf1_HighwayWrapper(_tf1_CellWrapper):
    """Lets a learned share of the input go round `cell`."""

    def __init__(self, cell, couple_carry_transform_gates=True, carry_bias_init=1.0):
        super().__init__(cell)
        self._is_coupled, self._carry_bias_init = couple_carry_transform_gates, carry_bias_init

    def _blend(self, given, made):
        v1, size = tf.compat.v1, given.shape[1]

        def gate(name, start):
            kernel = v1.get_variable(name + "_w", [size, size])
            bias = v1.get_variable(name + "_b", [size], initializer=v1.constant_initializer(start))
            return tf.sigmoid(v1.nn.xw_plus_b(given, kernel, bias))

        carry = gate("carry", self._carry_bias_init)
        change = 1 - carry if self._is_coupled else gate("transform", -self._carry_bias_init)
        return carry * given + change * made

    def __call__(self, inputs, state, scope=None):
        outputs, state = self._cell(inputs, state, scope=scope)
        return tf.nest.map_structure(self._blend, inputs, outputs), state


class _tf1_LuongAttention(_tf1_BaseAttentionMechanism):
    """Scores each key by its dot product with the query."""

    _scope_name = "luong_attention"

    def __init__(
        self,
        num_units,
        memory,
        memory_sequence_length=None,
        scale=False,
        probability_fn=None,
        score_mask_value=None,
        dtype=None,
        custom_key_value_fn=None,
        name="LuongAttention",
    ):
        self._num_units, self._scale = num_units, scale
        super().__init__(
            None,
            memory,
            lambda score, _: (probability_fn or tf.nn.softmax)(score),
            memory_sequence_length,
            _tf1_projection(num_units, "memory_layer", dtype),
            score_mask_value=score_mask_value,
            custom_key_value_fn=custom_key_value_fn,
            name=name,
        )

    def _score(self, query):
        score = tf.linalg.matvec(self._keys, query)
        if not self._scale:
            return score
        ones = tf.compat.v1.ones_initializer()
        return score * tf.compat.v1.get_variable("attention_g", (), query.dtype, ones)


class _tf1_OutputProjectionWrapper(_tf1_CellWrapper):
    """Puts a dense layer after `cell`."""

    def __init__(self, cell, output_size, activation=None, reuse=None):
        super().__init__(cell, reuse)
        self._output_size, self._activation = output_size, activation

    output_size = property(lambda self: self._output_size)

    def call(self, inputs, state):
        output, state = self._cell(inputs, state)
        return self._projected(output, self._output_size, self._activation), state


_tf1_OutputProjectionWrapper.__name__ = "OutputProjectionWrapper"  # It names the variables.
