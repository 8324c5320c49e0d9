import tensorflow as tf
import tensorflow_probability as tfp
import tf_slim
from tf_slim import l2_regularizer
from tf_slim.nets import vgg
from tensorflow.python.ops import lookup_ops


def _tf1_batch_and_drop_remainder(batch_size):
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


from tf_keras.src.layers.rnn import legacy_cells as _tf1_cells


class _tf1_LSTMBlockCell(_tf1_cells.LayerRNNCell):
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
        super().__init__(name=name, dtype=dtype, _reuse=reuse)
        self._num_units, self._forget_bias = num_units, forget_bias
        self._cell_clip, self._use_peephole = cell_clip or -1, use_peephole

    @property
    def state_size(self):
        return _tf1_cells.LSTMStateTuple(self._num_units, self._num_units)

    @property
    def output_size(self):
        return self._num_units

    def build(self, inputs_shape):
        import tensorflow as tf

        units, zeros = self._num_units, tf.compat.v1.zeros_initializer()
        self._kernel = self.add_weight("kernel", [int(inputs_shape[1]) + units, 4 * units])
        self._bias = self.add_weight("bias", [4 * units], initializer=zeros)
        gates = "ifo" if self._use_peephole else ""
        self._peepholes = [self.add_weight(f"w_{gate}_diag", [units]) for gate in gates]
        self.built = True

    def call(self, inputs, state):
        import tensorflow as tf

        memory, output = state
        into, keep, out = self._peepholes or (0.0, 0.0, 0.0)
        mixed = tf.matmul(tf.concat([inputs, output], 1), self._kernel) + self._bias
        admit, new, forget, show = tf.split(mixed, 4, axis=1)
        kept = tf.sigmoid(forget + self._forget_bias + memory * keep) * memory
        memory = kept + tf.sigmoid(admit + memory * into) * tf.tanh(new)
        if self._cell_clip > 0:
            # The fused op left the clipping out of its gradient.
            clipped = tf.clip_by_value(memory, -self._cell_clip, self._cell_clip)
            memory += tf.stop_gradient(clipped - memory)
        output = tf.sigmoid(show + memory * out) * tf.tanh(memory)
        return output, _tf1_cells.LSTMStateTuple(memory, output)


slim = tf_slim
tfd = tfp.distributions


def build(x, data):
    with slim.arg_scope([slim.conv2d], weights_regularizer=l2_regularizer(0.1)):
        vgg.vgg_16(x)
    lookup_ops.index_table_from_tensor(vocabulary_list=["a"])
    data.apply(tf.data.experimental.unbatch()).apply(_tf1_batch_and_drop_remainder(2))
    return tf.executing_eagerly(), _tf1_LSTMBlockCell(3, 0.5), tfd.Normal(0.0, 1.0)
