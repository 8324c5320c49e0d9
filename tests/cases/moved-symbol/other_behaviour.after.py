"""The name is still there in TensorFlow 2, and means something else."""
import tensorflow as tf


def build(x, mask, device, shape):
    with tf.compat.v1.device(device), tf.compat.v1.name_scope(None, "block", [x]):
        tf.compat.v1.summary.scalar("x", x)
        weights = tf.compat.v1.Variable(tf.compat.v1.random_normal_initializer()([2]))
        filled = tf.compat.v1.constant([1, 2], shape=shape)
        once = tf.compat.v1.while_loop(lambda i: i < 3, lambda i: i + 1, [0])
        picked = tf.compat.v1.cond(mask, lambda: [x], lambda: [filled])
        return (tf.compat.v1.where(mask, x, weights), tf.compat.v1.image.resize(x, [2, 2]),
                tf.compat.v1.div(once, picked))


def unseen(args, options):
    return (tf.compat.v1.argmax(*args), tf.compat.v1.reduce_sum(args, **options),
            map(tf.compat.v1.nn.dropout, args))


class Squares(tf.compat.v1.data.Dataset):
    pass
