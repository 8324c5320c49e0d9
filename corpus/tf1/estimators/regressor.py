"""A line through points, as an Estimator."""

import tensorflow as tf


def model_fn(features, labels, mode, params):
    slope = tf.get_variable("slope", initializer=0.0)
    predicted = slope * features["x"]
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, {"y": predicted})
    loss = tf.losses.mean_squared_error(labels, predicted)
    optimizer = tf.train.GradientDescentOptimizer(params["rate"])
    return tf.estimator.EstimatorSpec(
        mode,
        loss=loss,
        train_op=optimizer.minimize(loss, tf.train.get_global_step()),
        eval_metric_ops={"error": tf.metrics.mean_absolute_error(labels, predicted)},
    )


def points():
    return tf.data.Dataset.from_tensors(({"x": [1.0, 2.0]}, [3.0, 6.0])).repeat()


def make(folder, **options):
    config = tf.estimator.RunConfig(folder, tf_random_seed=1, save_summary_steps=None)
    return tf.estimator.Estimator(model_fn, config=config, params={"rate": 0.1}, **options)
