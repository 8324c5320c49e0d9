import tensorflow as tf


def make(head):
    return tf.estimator.DNNLinearCombinedEstimator(head, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "mean")  # finding
