import tensorflow as tf


def model():
    x = tf.placeholder(tf.float32, name="x")
    return tf.multiply(x, 2.0, name="doubled"), tf.multiply(x, x)
