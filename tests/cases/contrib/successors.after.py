import tensorflow as tf
import tensorflow_probability as tfp
import tf_slim
from tf_slim import l2_regularizer
from tf_slim.nets import vgg
from tensorflow.python.ops import lookup_ops
from tf_keras.src.layers.rnn import legacy_cells


def _tf1_batch_and_drop_remainder(batch_size):
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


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


slim = tf_slim
tfd = tfp.distributions


def build(x, data):
    with slim.arg_scope([slim.conv2d], weights_regularizer=l2_regularizer(0.1)):
        vgg.vgg_16(x)
    lookup_ops.index_table_from_tensor(vocabulary_list=["a"])
    data.apply(tf.data.experimental.unbatch()).apply(_tf1_batch_and_drop_remainder(2))
    return tf.executing_eagerly(), _tf1_LSTMBlockCell(3, 0.5), tfd.Normal(0.0, 1.0)
