import tensorflow as tf
from tf_keras.src.layers.rnn import legacy_cells


def _tf1_linear(args, output_size, bias, bias_initializer=None, kernel_initializer=None):
    """One dense layer over all of `args`, with the variables `kernel` and `bias`."""
    return _tf1_Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)


class _tf1_Linear:
    """A dense layer whose variables are made at once, for inputs like `args`."""

    def __init__(
        self, args, output_size, build_bias, bias_initializer=None, kernel_initializer=None
    ):
        v1, parts = tf.compat.v1, tf.nest.flatten(args)
        shapes = [tf.TensorShape(getattr(part, "shape", None)) for part in parts]
        if not shapes or any(each.rank != 2 or each.as_list()[1] is None for each in shapes):
            raise ValueError(f"linear is expecting 2D arguments of known width: {shapes}")
        shape, dtype = [sum(int(each[1]) for each in shapes), output_size], parts[0].dtype
        self._weights = v1.get_variable("kernel", shape, dtype, kernel_initializer)
        self._biases = None
        if build_bias:
            start = v1.zeros_initializer() if bias_initializer is None else bias_initializer
            with v1.variable_scope(v1.get_variable_scope()) as scope:
                scope.set_partitioner(None)
                self._biases = v1.get_variable("bias", [output_size], dtype, start)

    def __call__(self, args):
        parts = tf.nest.flatten(args)
        product = tf.matmul(tf.concat(parts, 1) if parts[1:] else parts[0], self._weights)
        return product if self._biases is None else tf.nn.bias_add(product, self._biases)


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


class _tf1_InputProjectionWrapper(_tf1_CellWrapper):
    """Puts a dense layer before `cell`."""

    def __init__(self, cell, num_proj, activation=None, input_size=None, reuse=None):
        super().__init__(cell, reuse)
        self._num_proj, self._activation = num_proj, activation

    def call(self, inputs, state):
        return self._cell(self._projected(inputs, self._num_proj, self._activation), state)


_tf1_InputProjectionWrapper.__name__ = "InputProjectionWrapper"  # It names the variables.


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


class _tf1_EmbeddingWrapper(_tf1_CellWrapper):
    """Lets `cell` read ids."""

    def __init__(self, cell, embedding_classes, embedding_size, initializer=None, reuse=None):
        super().__init__(cell, reuse)
        self._shape, self._initializer = (embedding_classes, embedding_size), initializer
        if min(self._shape) <= 0:
            raise ValueError("Both embedding_classes and embedding_size must be > 0")

    def call(self, inputs, state):
        v1, dtype = tf.compat.v1, tf.nest.flatten(state)[0].dtype
        of_variance_one = v1.random_uniform_initializer(-(3**0.5), 3**0.5)
        start = self._initializer or v1.get_variable_scope().initializer or of_variance_one
        with tf.device("/cpu:0"):
            table = v1.get_variable("embedding", list(self._shape), dtype, start)
            return self._cell(v1.nn.embedding_lookup(table, tf.reshape(inputs, [-1])), state)


_tf1_EmbeddingWrapper.__name__ = "EmbeddingWrapper"  # It names the variables.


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


def _tf1_stack_bidirectional_rnn(
    cells_fw,
    cells_bw,
    inputs,
    initial_states_fw=None,
    initial_states_bw=None,
    dtype=None,
    sequence_length=None,
    scope=None,
):
    """Unrolled layers, each of which reads both directions of the one below."""
    v1, unset = tf.compat.v1, [None] * len(cells_fw)
    starts = initial_states_fw or unset, initial_states_bw or unset
    if not cells_fw or any(len(each) != len(cells_fw) for each in (cells_bw, *starts)):
        raise ValueError("Cells and initial states must have the same depth, of at least 1.")
    ends = []
    with v1.variable_scope(scope or "stack_bidirectional_rnn"):
        for depth, layer in enumerate(zip(cells_fw, cells_bw, *starts)):
            with v1.variable_scope(f"cell_{depth}") as own:
                inputs, *states = v1.nn.static_bidirectional_rnn(
                    *layer[:2], inputs, *layer[2:], dtype, sequence_length, own
                )
            ends.append(states)
    forward, backward = zip(*ends)
    return inputs, forward, backward
