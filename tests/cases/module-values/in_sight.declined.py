from unittest import mock

import tensorflow as tf

nn = tf.nn


def check(name):
    if tf is not None:
        print(tf, nn.relu, mock.patch.object(tf.nn, "relu"))
    return getattr(tf.nn, "relu"), getattr(tf.bitwise, name), getattr(tf.compat.v1, name)
