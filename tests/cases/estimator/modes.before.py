import tensorflow as tf


def is_training(mode):
    return mode == tf.estimator.ModeKeys.TRAIN
