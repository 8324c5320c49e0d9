import tf_keras
from tf_keras import backend as K
from tf_keras.api._v1.keras.layers import LSTM
from tf_keras.layers import Dense
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers
from tf_keras.api._v1.keras.__internal__.legacy import rnn_cell


def build(x):
    cell = rnn_cell.MultiRNNCell([rnn_cell.GRUCell(2)])
    x = v1_layers.dense(K.relu(Dense(2)(LSTM(3)(x))), 4)
    x = tf_keras.layers.BatchNormalization(momentum=0.9, synchronized=True)(x)
    return (cell, tf_keras.optimizers.legacy.Adam(lr=0.1),
            tf_keras.regularizers.l2(l2=0.5))
