import tensorflow as tf


def cells(units, rate):
    if units % 2 != 0:
        raise ValueError("units must be even")
    units /= 2
    if rate % 2:
        print("odd")
    rate /= 2
    return [tf.nn.rnn_cell.GRUCell(units) for _ in "fb"], rate
