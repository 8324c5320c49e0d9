import tensorflow as tf


def epochs():
    return tf.data.Dataset.range(10).shuffle(10, seed=1).repeat().make_one_shot_iterator()
