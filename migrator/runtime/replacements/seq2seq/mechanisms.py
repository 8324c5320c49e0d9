import math

import tensorflow as tf
from tf_keras.src.legacy_tf_layers import core


def _tf1_size_of(tensor, axis):
    return tf.compat.dimension_value(tensor.shape[axis]) or tf.shape(tensor)[axis]


def _tf1_projection(units, name, dtype):
    return core.Dense(units, use_bias=False, name=name, dtype=dtype or tf.float32)


class _tf1_AttentionMechanism:
    """Called with a query and a state, it returns alignments and the next state."""


class _tf1_BaseAttentionMechanism(_tf1_AttentionMechanism):
    """Holds the memory, and turns scores into alignments that ignore its padding."""

    def __init__(
        self,
        query_layer,
        memory,
        probability_fn,
        memory_sequence_length=None,
        memory_layer=None,
        check_inner_dims_defined=True,
        score_mask_value=None,
        custom_key_value_fn=None,
        name=None,
    ):
        self._query_layer, self._memory_layer = query_layer, memory_layer
        self.dtype, self._name = memory_layer.dtype, name
        values, is_real = tf.convert_to_tensor(memory), None
        if check_inner_dims_defined:
            values.shape[2:].assert_is_fully_defined()
        if memory_sequence_length is not None:
            is_real = tf.sequence_mask(memory_sequence_length, tf.shape(values)[1])
            spread = (..., *[tf.newaxis] * (values.shape.rank - 2))
            values *= tf.cast(is_real, values.dtype)[spread]

        def align(score, previous):
            if is_real is not None:
                message = "All values in memory_sequence_length must be greater than zero."
                check = tf.compat.v1.assert_positive(memory_sequence_length, message=message)
                padding = -math.inf if score_mask_value is None else score_mask_value
                with tf.control_dependencies([check]):
                    score = tf.where(is_real, score, padding * tf.ones_like(score))
            return probability_fn(score, previous)

        self._probability_fn = align
        self._keys, self._values = memory_layer(values), values
        if custom_key_value_fn is not None:
            self._keys, self._values = custom_key_value_fn(self._keys, self._values)
        self._batch_size = _tf1_size_of(self._keys, 0)
        self._alignments_size = _tf1_size_of(self._keys, 1)

    memory_layer = property(lambda self: self._memory_layer)
    query_layer = property(lambda self: self._query_layer)
    keys = property(lambda self: self._keys)
    values = property(lambda self: self._values)
    batch_size = property(lambda self: self._batch_size)
    alignments_size = state_size = property(lambda self: self._alignments_size)

    def initial_alignments(self, batch_size, dtype):
        return tf.zeros([batch_size, self._alignments_size], dtype)

    def initial_state(self, batch_size, dtype):
        return self.initial_alignments(batch_size, dtype)

    def __call__(self, query, state):
        with tf.compat.v1.variable_scope(None, self._scope_name, [query]):  # type: ignore[attr-defined]
            score = self._score(query)  # type: ignore[attr-defined]
        alignments = self._probability_fn(score, state)
        return alignments, alignments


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


class _tf1_BahdanauAttention(_tf1_BaseAttentionMechanism):
    """Scores each key with a hidden layer over its sum with the query."""

    _scope_name = "bahdanau_attention"

    def __init__(
        self,
        num_units,
        memory,
        memory_sequence_length=None,
        normalize=False,
        probability_fn=None,
        score_mask_value=None,
        dtype=None,
        custom_key_value_fn=None,
        name="BahdanauAttention",
    ):
        self._num_units, self._normalize = num_units, normalize
        super().__init__(
            _tf1_projection(num_units, "query_layer", dtype),
            memory,
            lambda score, _: (probability_fn or tf.nn.softmax)(score),
            memory_sequence_length,
            _tf1_projection(num_units, "memory_layer", dtype),
            score_mask_value=score_mask_value,
            custom_key_value_fn=custom_key_value_fn,
            name=name,
        )

    def _score(self, query):
        v1, units = tf.compat.v1, self._num_units
        hidden = self._keys + self._query_layer(query)[:, tf.newaxis]
        weights = v1.get_variable("attention_v", [units], query.dtype)
        if self._normalize:
            start = v1.constant_initializer(units**-0.5)
            gain = v1.get_variable("attention_g", (), query.dtype, start)
            hidden += v1.get_variable("attention_b", [units], query.dtype, v1.zeros_initializer())
            weights = gain * weights / tf.norm(weights)
        return tf.reduce_sum(weights * tf.tanh(hidden), 2)
