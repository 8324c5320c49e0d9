import tensorflow as tf


def check(test, x):
    if type(x) != tf.Tensor and tf.Tensor == type(x.values):
        test.assertEqual(tf.Tensor, type(x.indices))
