import tensorflow as tf

try:
    from tensorflow.contrib import tensorrt  # finding
except ImportError:
    tensorrt = None

try:
    stack = tf.pack
except AttributeError:
    stack = tf.stack


def preview():
    return tf.optimizers_v2.Adam(tf.placeholder(tf.float32))  # finding
