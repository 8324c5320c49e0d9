import tensorflow as tf


def check(test, x):
    if not isinstance(x, tf.Tensor) and isinstance(x.values, tf.Tensor):
        test.assertIsInstance(x.indices, tf.Tensor)
