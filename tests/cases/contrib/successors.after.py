import tensorflow as tf
from tf_slim import l2_regularizer
from tf_slim.nets import vgg
from tensorflow.python.ops import lookup_ops
import tensorflow_probability as tfp
from tf_keras.api._v1.keras.__internal__.legacy import rnn_cell
import tf_slim


def _tf1_batch_and_drop_remainder(batch_size):
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


slim = tf_slim
tfd = tfp.distributions


def build(x, data):
    with slim.arg_scope([slim.conv2d], weights_regularizer=l2_regularizer(0.1)):
        vgg.vgg_16(x)
    lookup_ops.index_table_from_tensor(vocabulary_list=["a"])
    data.apply(tf.data.experimental.unbatch()).apply(_tf1_batch_and_drop_remainder(2))
    return tf.executing_eagerly(), rnn_cell.LSTMCell(3, forget_bias=0.5), tfd.Normal(0.0, 1.0)
