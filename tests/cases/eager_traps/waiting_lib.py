"""Code under test, in which only a graph would show some faults."""
import tensorflow as tf


def cap(x, top):
  return tf.minimum(x, top)


def ones(count):
  return tf.ones([count])
