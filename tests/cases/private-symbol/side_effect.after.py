import tensorflow as tf
import tensorflow.python.ops.nn_grad


def pair(x):
    return tf.stack([x, x])
