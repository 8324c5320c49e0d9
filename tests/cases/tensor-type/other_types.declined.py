import tensorflow as tf


def check(x, kind):
    return type(x) is tf.SparseTensor or kind is tf.Tensor
