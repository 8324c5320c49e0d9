import tensorflow as tf


def kinds(x):
    return type(x) in (tf.Tensor, tf.Variable), isinstance(x, tf.Tensor), x.kind is tf.Tensor
