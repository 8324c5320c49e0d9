import numpy as np
import tensorflow as tf

HALF = 0.5


def model(features):
    scaled = tf.multiply(features, HALF)
    flipped = tf.math.multiply(np.ones(2), y=scaled)
    return tf.identity(flipped, name="y"), tf.placeholder(tf.float64, name="x")
