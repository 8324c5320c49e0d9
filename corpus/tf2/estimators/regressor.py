"""A line through points, as an Estimator."""

import tensorflow as tf

from _tf1_5bf1dd_support import _tf1_ModeKeys
from _tf1_5bf1dd_support_estimator import _tf1_estimator


def model_fn(features, labels, mode, params):
    slope = tf.compat.v1.get_variable("slope", initializer=0.0)
    predicted = slope * features["x"]
    if mode == _tf1_ModeKeys.PREDICT:
        return _tf1_estimator().EstimatorSpec(mode, {"y": predicted})
    loss = tf.compat.v1.losses.mean_squared_error(labels, predicted)
    optimizer = tf.compat.v1.train.GradientDescentOptimizer(params["rate"])
    return _tf1_estimator().EstimatorSpec(
        mode,
        loss=loss,
        train_op=optimizer.minimize(loss, tf.compat.v1.train.get_global_step()),
        eval_metric_ops={"error": tf.compat.v1.metrics.mean_absolute_error(labels, predicted)},
    )


def points():
    return tf.data.Dataset.from_tensors(({"x": [1.0, 2.0]}, [3.0, 6.0])).repeat()


def make(folder, **options):
    config = _tf1_estimator().RunConfig(folder, tf_random_seed=1, save_summary_steps=None)
    return _tf1_estimator().Estimator(model_fn, config=config, params={"rate": 0.1}, **options)
