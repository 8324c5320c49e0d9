import numpy as np
import tensorflow as tf

HALF = 0.5


def model(features):
    scaled = tf.raw_ops.Mul(x=features, y=HALF)
    flipped = tf.raw_ops.Mul(x=np.ones(2), y=scaled)
    return tf.identity(flipped, name="y"), tf.placeholder(tf.float64, name="x")
