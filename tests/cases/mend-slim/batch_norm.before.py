import tensorflow as tf

slim = tf.contrib.slim


def build(x):
    return slim.conv2d(x, 2, 3, normalizer_fn=slim.batch_norm)
