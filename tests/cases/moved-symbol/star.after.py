from tensorflow import *
import tensorflow as tf


def log(message):
    return message


side = tf.math.rsqrt(tf.compat.v1.placeholder(float32, name=log("side")))
