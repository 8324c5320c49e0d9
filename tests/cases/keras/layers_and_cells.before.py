import tensorflow as tf
from tensorflow.keras import backend as K
from tensorflow.keras.layers import LSTM, Dense


def build(x):
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(2)])
    x = tf.layers.dense(K.relu(Dense(2)(LSTM(3)(x))), 4)
    x = tf.keras.layers.experimental.SyncBatchNormalization(momentum=0.9)(x)
    return cell, tf.keras.optimizers.Adam(lr=0.1), tf.keras.regularizers.l2(l=0.5)
