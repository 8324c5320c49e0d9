import tensorflow as tf
import tensorflow.contrib.eager as tfe
from tensorflow.contrib import rnn
from tensorflow.contrib.layers import l2_regularizer
from tensorflow.contrib.slim.nets import vgg

eager = tfe
slim = tf.contrib.slim
unused = tf.contrib.metrics
tfd = tf.contrib.distributions


def build(x, data):
    with slim.arg_scope([slim.conv2d], weights_regularizer=l2_regularizer(0.1)):
        vgg.vgg_16(x)
    tf.contrib.lookup.index_table_from_tensor(mapping=["a"])
    data.apply(tf.contrib.data.unbatch()).apply(tf.contrib.data.batch_and_drop_remainder(2))
    return eager.in_eager_mode(), rnn.LSTMBlockCell(3, 0.5), tfd.Normal(0.0, 1.0)
