import tensorflow as tf


def train(model_fn):
    return tf.estimator.Estimator(model_fn)
