from tensorflow.python import keras
from tensorflow.python.keras.engine import base_layer
from tensorflow.python.layers import normalization
from tensorflow.python.ops import rnn_cell_impl


class Block(base_layer.Layer):
    def call(self, x):
        return keras.layers.Dense(2)(normalization.batch_normalization(x)), rnn_cell_impl.GRUCell(2)
