import tensorflow as tf


def normalized(x, scale, offset, epsilon, fused):
    yield tf.nn.fused_batch_norm(x, scale, offset, epsilon=1.001e-5)
    yield tf.nn.fused_batch_norm(x, scale, offset, epsilon=1e-3)
    yield tf.layers.batch_normalization(
        x, epsilon=max(epsilon, 1.001e-5), fused=True)
    yield tf.layers.batch_normalization(x, epsilon=epsilon, fused=False)
    yield tf.contrib.layers.batch_norm(x, epsilon=max(epsilon, 1.001e-5))
    yield tf.contrib.slim.batch_norm(x, epsilon=max(epsilon, 1.001e-5))
    yield tf.contrib.slim.batch_norm(x, epsilon=epsilon, fused=fused)
