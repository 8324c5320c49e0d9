import tensorflow as tf


def build(x):
    tf.nn.dropout(x, rate=0.1)
    tf.zeros_like(input=x)
    tf.matmul(x, x, output_type=tf.int32)
    return tf.reduce_sum(x, 1, keepdims=True)
