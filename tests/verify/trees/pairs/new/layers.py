import tensorflow as tf


def doubled(x):
  assert x.shape.ndims == 1
  checks = []
  if not x.shape.is_fully_defined():
    checks.append(tf.debugging.assert_positive(tf.size(x)))
  with tf.control_dependencies(checks):
    return x * 2
