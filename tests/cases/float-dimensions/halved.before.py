import tensorflow as tf


def cell(units):
    return tf.nn.rnn_cell.GRUCell(units)


def cells(units, rate, is_split):
    if is_split:
        units /= 2
    rate /= 2
    print(units, rate)
    return tf.nn.rnn_cell.GRUCell(units), cell(units), rate  # finding


def squeeze(x, depth):
    x = tf.layers.conv2d(x, depth / 4, 1)
    return tf.layers.dense(x, units=depth / 2), tf.layers.dense(x, depth)
