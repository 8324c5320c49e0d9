import tensorflow as tf


def grow(columns):
    return tf.estimator.BoostedTreesClassifier(columns, n_batches_per_layer=1)
