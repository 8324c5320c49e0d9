import tensorflow as tf
from tf_keras.src.layers.rnn import legacy_cells

from migrator.runtime.native.cells import _tf1_native_nas_step


class _tf1_SizedCell(legacy_cells.LayerRNNCell):
    """A cell of `num_units`, which makes its variables in `build`."""

    def __init__(self, num_units, activation, reuse, name, dtype):
        super().__init__(name=name, dtype=dtype, _reuse=reuse)
        self._num_units, self._activation = num_units, activation or tf.tanh

    state_size = output_size = property(lambda self: self._num_units)

    def _bias_of(self, name, size, value, initializer=None):
        start = initializer or tf.compat.v1.constant_initializer(value)
        return self.add_weight(name, [size], initializer=start)

    def _independent(self, names, inputs_shape, gates, kernel_start, bias_start, bias=0.0):
        """Weights for `gates` in which each unit sees only its own past."""
        depth, size = int(inputs_shape[1]), gates * self._num_units
        uniform = tf.compat.v1.random_uniform_initializer(-1, 1)
        return (
            self.add_weight(names[0], [depth, size], initializer=kernel_start),
            self.add_weight(names[1], [1, size], initializer=uniform),
            self._bias_of(names[2], size, bias, bias_start),
        )

    @staticmethod
    def _mixed(weights, inputs, past, gates):
        return tf.matmul(inputs, weights[0]) + tf.tile(past, [1, gates]) * weights[1] + weights[2]


class _tf1_LSTMBlockCell(_tf1_SizedCell):
    """The cell of tf.contrib.rnn, which clips otherwise than LSTMCell does."""

    def __init__(
        self,
        num_units,
        forget_bias=1.0,
        cell_clip=None,
        use_peephole=False,
        dtype=None,
        reuse=None,
        name="lstm_cell",
    ):
        super().__init__(num_units, None, reuse, name, dtype)
        self._forget_bias = forget_bias
        self._cell_clip, self._use_peephole = cell_clip or -1, use_peephole

    @property
    def state_size(self):
        return legacy_cells.LSTMStateTuple(self._num_units, self._num_units)

    def build(self, inputs_shape):
        units = self._num_units
        self._kernel = self.add_weight("kernel", [int(inputs_shape[1]) + units, 4 * units])
        self._bias = self._bias_of("bias", 4 * units, 0.0)
        gates = "ifo" if self._use_peephole else ""
        self._peepholes = [self.add_weight(f"w_{gate}_diag", [units]) for gate in gates]
        self.built = True

    def call(self, inputs, state):
        def gate(level, seen, which):
            return tf.sigmoid(level + seen * self._peepholes[which] if self._peepholes else level)

        memory, output = state
        mixed = tf.matmul(tf.concat([inputs, output], 1), self._kernel) + self._bias
        admit, new, forget, show = tf.split(mixed, 4, axis=1)
        kept = gate(forget + self._forget_bias, memory, 1) * memory
        memory = kept + gate(admit, memory, 0) * tf.tanh(new)
        if self._cell_clip > 0:
            # The fused op left the clipping out of its gradient.
            limits = -self._cell_clip, self._cell_clip
            memory = tf.grad_pass_through(lambda each: tf.clip_by_value(each, *limits))(memory)
        output = gate(show, memory, 2) * tf.tanh(memory)
        return output, legacy_cells.LSTMStateTuple(memory, output)


class _tf1_GRUBlockCell(_tf1_SizedCell):
    """A GRU whose variables have the names that tf.contrib.rnn gave them."""

    def __init__(self, num_units=None, cell_size=None, reuse=None, name="gru_cell"):
        super().__init__(num_units or cell_size, None, reuse, name, None)

    def build(self, inputs_shape):
        units, depth = self._num_units, int(inputs_shape[1]) + self._num_units
        self._gates = (
            self.add_weight("w_ru", [depth, 2 * units]),
            self._bias_of("b_ru", 2 * units, 1),
        )
        self._news = self.add_weight("w_c", [depth, units]), self._bias_of("b_c", units, 0)
        self.built = True

    def call(self, inputs, state):
        affine = tf.compat.v1.nn.xw_plus_b
        gates = tf.sigmoid(affine(tf.concat([inputs, state], 1), *self._gates))
        reset, keep = tf.split(gates, 2, axis=1)
        new = tf.tanh(affine(tf.concat([inputs, reset * state], 1), *self._news))
        return (new + keep * (state - new),) * 2


class _tf1_IndRNNCell(_tf1_SizedCell):
    """A plain recurrent cell whose units are independent."""

    def __init__(self, num_units, activation=None, reuse=None, name=None, dtype=None):
        super().__init__(num_units, activation, reuse, name, dtype)

    def build(self, inputs_shape):
        self._own = self._independent(("kernel_w", "kernel_u", "bias"), inputs_shape, 1, None, None)
        self.built = True

    def call(self, inputs, state):
        return (self._activation(self._mixed(self._own, inputs, state, 1)),) * 2


_tf1_IndRNNCell.__name__ = "IndRNNCell"  # Its variables are named after it.


class _tf1_IndyGRUCell(_tf1_SizedCell):
    """A GRU whose units are independent."""

    def __init__(
        self,
        num_units,
        activation=None,
        reuse=None,
        kernel_initializer=None,
        bias_initializer=None,
        name=None,
        dtype=None,
    ):
        super().__init__(num_units, activation, reuse, name, dtype)
        self._starts = kernel_initializer, bias_initializer

    def build(self, inputs_shape):
        names = "gates/kernel_w", "gates/kernel_u", "gates/bias"
        self._gates = self._independent(names, inputs_shape, 2, *self._starts, bias=1.0)
        names = "candidate/kernel", "candidate/kernel_u", "candidate/bias"
        self._news = self._independent(names, inputs_shape, 1, *self._starts)
        self.built = True

    def call(self, inputs, state):
        reset, keep = tf.split(tf.sigmoid(self._mixed(self._gates, inputs, state, 2)), 2, axis=1)
        new = self._activation(self._mixed(self._news, inputs, reset * state, 1))
        return (keep * state + (1 - keep) * new,) * 2


_tf1_IndyGRUCell.__name__ = "IndyGRUCell"  # Its variables are named after it.


def _tf1_lstm_step(gates, memory, forget_bias, activation):
    admit, new, forget, show = tf.split(gates, 4, axis=-1)
    memory = tf.sigmoid(forget + forget_bias) * memory + tf.sigmoid(admit) * activation(new)
    return tf.sigmoid(show) * activation(memory), memory


class _tf1_IndyLSTMCell(_tf1_SizedCell):
    """An LSTM whose units are independent."""

    def __init__(
        self,
        num_units,
        forget_bias=1.0,
        activation=None,
        reuse=None,
        kernel_initializer=None,
        bias_initializer=None,
        name=None,
        dtype=None,
    ):
        super().__init__(num_units, activation, reuse, name, dtype)
        self._forget_bias, self._starts = forget_bias, (kernel_initializer, bias_initializer)

    @property
    def state_size(self):
        return legacy_cells.LSTMStateTuple(self._num_units, self._num_units)

    def build(self, inputs_shape):
        names = "kernel_w", "kernel_u", "bias"
        self._own = self._independent(names, inputs_shape, 4, *self._starts)
        self.built = True

    def call(self, inputs, state):
        gates = self._mixed(self._own, inputs, state[1], 4)
        output, memory = _tf1_lstm_step(gates, state[0], self._forget_bias, self._activation)
        return output, legacy_cells.LSTMStateTuple(memory, output)


_tf1_IndyLSTMCell.__name__ = "IndyLSTMCell"  # Its variables are named after it.


class _tf1_NASCell(_tf1_SizedCell):
    """The recurrent cell that Zoph and Le found by a search."""

    def __init__(self, num_units, num_proj=None, use_bias=False, reuse=None, name=None, dtype=None):
        super().__init__(num_units, None, reuse, name, dtype)
        self._num_proj, self._use_bias = num_proj, use_bias

    output_size = property(lambda self: self._num_proj or self._num_units)

    @property
    def state_size(self):
        return legacy_cells.LSTMStateTuple(self._num_units, self.output_size)

    def build(self, inputs_shape):
        width = 8 * self._num_units
        self.recurrent_kernel = self.add_weight("recurrent_kernel", [self.output_size, width])
        self.kernel = self.add_weight("kernel", [int(inputs_shape[1]), width])
        if self._use_bias:
            self.bias = self._bias_of("bias", width, 0.0)
        if self._num_proj:
            shape = [self._num_units, self._num_proj]
            self.projection_weights = self.add_weight("projection_weights", shape)
        self.built = True

    def call(self, inputs, state):
        of_output = tf.matmul(state[1], self.recurrent_kernel)
        if self._use_bias:
            of_output += self.bias
        output, memory = _tf1_native_nas_step(tf.matmul(inputs, self.kernel), of_output, state[0])
        if self._num_proj:
            output = tf.matmul(output, self.projection_weights)
        return output, legacy_cells.LSTMStateTuple(memory, output)


_tf1_NASCell.__name__ = "NASCell"  # Its variables are named after it.


class _tf1_LayerNormBasicLSTMCell(legacy_cells.RNNCell):
    """An LSTM that normalizes each gate and its memory, and can drop new values."""

    def __init__(
        self,
        num_units,
        forget_bias=1.0,
        input_size=None,
        activation=tf.tanh,
        layer_norm=True,
        norm_gain=1.0,
        norm_shift=0.0,
        dropout_keep_prob=1.0,
        dropout_prob_seed=None,
        reuse=None,
    ):
        super().__init__(_reuse=reuse)
        self._num_units, self._forget_bias, self._activation = num_units, forget_bias, activation
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    output_size = property(lambda self: self._num_units)
    state_size = property(lambda self: legacy_cells.LSTMStateTuple(*[self._num_units] * 2))

    def _norm(self, values, scope):
        if not self._layer_norm:
            return values
        v1, like = tf.compat.v1, ([self._num_units], values.dtype)
        with v1.variable_scope(scope):
            gain = v1.get_variable("gamma", *like, v1.constant_initializer(self._norm_gain))
            shift = v1.get_variable("beta", *like, v1.constant_initializer(self._norm_shift))
        mean, variance = tf.nn.moments(values, [1], keepdims=True)
        floor = 1e-3 if values.dtype == tf.float16 else 1e-12
        return tf.nn.batch_normalization(values, mean, variance, shift, gain, floor)

    def call(self, inputs, state):
        v1, size = tf.compat.v1, 4 * self._num_units
        seen = tf.concat([inputs, state[1]], 1)
        gates = tf.matmul(seen, v1.get_variable("kernel", [seen.shape[1], size], seen.dtype))
        if not self._layer_norm:
            gates += v1.get_variable("bias", [size], seen.dtype)
        scopes = "input", "transform", "forget", "output"
        admit, new, forget, show = map(self._norm, tf.split(gates, 4, axis=1), scopes)
        new = self._activation(new)
        if not isinstance(self._keep_prob, float) or self._keep_prob < 1:
            new = tf.nn.dropout(new, 1.0 - self._keep_prob, seed=self._seed)
        kept = tf.sigmoid(forget + self._forget_bias) * state[0]
        memory = self._norm(kept + tf.sigmoid(admit) * new, "state")
        output = tf.sigmoid(show) * self._activation(memory)
        return output, legacy_cells.LSTMStateTuple(memory, output)


_tf1_LayerNormBasicLSTMCell.__name__ = "LayerNormBasicLSTMCell"  # It names the variables.


class _tf1_ConvLSTMCell(legacy_cells.RNNCell):
    """An LSTM over feature maps, whose gates are convolutions."""

    def __init__(
        self,
        conv_ndims,
        input_shape,
        output_channels,
        kernel_shape,
        use_bias=True,
        skip_connection=False,
        forget_bias=1.0,
        initializers=None,
        name="conv_lstm_cell",
    ):
        super().__init__(name=name)
        *area, depth = input_shape
        if len(area) != conv_ndims:
            raise ValueError(f"Invalid input_shape {input_shape} for conv_ndims={conv_ndims}.")
        self._kernel_shape, self._output_channels = list(kernel_shape), output_channels
        self._use_bias, self._forget_bias = use_bias, forget_bias
        self._skip_connection = skip_connection
        self._map_size = tf.TensorShape([*area, output_channels])
        self._output_size = tf.TensorShape([*area, output_channels + depth * skip_connection])

    output_size = property(lambda self: self._output_size)
    state_size = property(lambda self: legacy_cells.LSTMStateTuple(*[self._map_size] * 2))

    def call(self, inputs, state, scope=None):
        v1, size = tf.compat.v1, 4 * self._output_channels
        seen = tf.concat([inputs, state[1]], -1)
        kernel = v1.get_variable("kernel", [*self._kernel_shape, seen.shape[-1], size], seen.dtype)
        gates = tf.nn.convolution(seen, kernel, padding="SAME")
        if self._use_bias:
            gates += v1.get_variable("biases", [size], seen.dtype, v1.zeros_initializer())
        output, memory = _tf1_lstm_step(gates, state[0], self._forget_bias, tf.tanh)
        if self._skip_connection:
            output = tf.concat([output, inputs], -1)
        return output, legacy_cells.LSTMStateTuple(memory, output)
