"""The name is still there in TensorFlow 2, and means something else."""
import tensorflow as tf


def build(x, mask, device, shape):
    with tf.device(device), tf.name_scope(None, "block", [x]):
        tf.summary.scalar("x", x)
        weights = tf.Variable(tf.random_normal_initializer()([2]))
        filled = tf.constant([1, 2], shape=shape)
        once = tf.while_loop(lambda i: i < 3, lambda i: i + 1, [0])
        picked = tf.cond(mask, lambda: [x], lambda: [filled])
        return tf.where(mask, x, weights), tf.image.resize(x, [2, 2]), tf.div(once, picked)


def unseen(args, options):
    return tf.argmax(*args), tf.reduce_sum(args, **options), map(tf.nn.dropout, args)


class Squares(tf.data.Dataset):
    pass
