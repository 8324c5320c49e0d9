import tf_keras
import tf_keras as keras
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers
from tf_keras.api._v1.keras.__internal__.legacy import rnn_cell


class Block(tf_keras.layers.Layer):
    def call(self, x):
        return keras.layers.Dense(2)(v1_layers.batch_normalization(x)), rnn_cell.GRUCell(2)
