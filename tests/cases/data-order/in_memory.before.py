import tensorflow as tf


def at_once(images, seed):
    return tf.data.Dataset.from_tensor_slices(images).shuffle(10, seed).repeat().batch(2)


def step_by_step(is_training, epochs):
    rows = tf.data.Dataset.range(10)
    if is_training:
        rows = rows.shuffle(10, seed=1).skip(0)
    rows = rows.repeat(epochs)
    return rows.batch(2)


def by_hand():
    return tf.data.Dataset.range(10).apply(tf.data.experimental.shuffle_and_repeat(10, 2, 1))


def names(pattern):
    return tf.data.Dataset.list_files(pattern, seed=1).repeat()
