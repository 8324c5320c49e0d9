import tensorflow as tf
import tensorflow.compat.v1 as v1


def build(x, mask, tf_idf):
    with tf.device("/cpu:0"), tf.name_scope("block"):
        assert isinstance(x, (tf.Variable, tf.Tensor))
        tf.constant([1, 2, 3, 4], shape=[2, 2]), tf.constant(0.0, shape=x)
        tf.while_loop(lambda i, j: i < j, lambda i, j: (i + 1, j), [0, 3])
        tf.cond(mask, lambda: x + 1, lambda: tf.zeros([]))
        return tf.where(mask), tf.data.Dataset.range(2), v1.placeholder(tf.int32), tf_idf.log


def weight(tf):
    return tf.log * tf.div
