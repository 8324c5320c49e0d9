"""Canned models, exports, hooks and the TPUEstimator, in their usual spellings."""
import os
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.contrib.tpu.python.tpu import tpu_config, tpu_estimator
from tensorflow.python.estimator import model_fn as model_fn_lib
from tensorflow.python.estimator.canned import head as head_lib
from tensorflow.python.estimator.canned.metric_keys import MetricKeys
from tensorflow.python.estimator.estimator import Estimator

X = [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [0.5, 2.0]]
Y = [[0], [1], [1], [0]]


def batches(params=None):
  return tf.data.Dataset.from_tensors(({"x": X}, Y)).repeat()


def columns():
  return [tf.feature_column.numeric_column("x", [2])]


def line(features, labels, mode):
  guess = tf.layers.dense(features["x"], 1, kernel_initializer=tf.ones_initializer())
  assert guess.shape[1].value == 1
  if mode == tf.estimator.ModeKeys.PREDICT:
    outputs = {"serving_default": tf.estimator.export.PredictOutput({"y": guess})}
    return model_fn_lib.EstimatorSpec(mode, {"y": guess}, export_outputs=outputs)
  loss = tf.losses.mean_squared_error(labels, guess)
  optimizer = tf.contrib.estimator.clip_gradients_by_norm(tf.train.MomentumOptimizer(0.1, 0.5), 1.0)
  step = optimizer.minimize(loss, tf.train.get_global_step())
  return tf.estimator.EstimatorSpec(mode, {"y": guess}, loss, step)


class ModelsTest(tf.test.TestCase):

  def folder(self):
    return tempfile.mkdtemp(dir=self.get_temp_dir())

  def test_linear_classifier(self):
    model = tf.estimator.LinearClassifier(columns(), self.folder())
    scores = model.train(batches, steps=3).evaluate(batches, steps=1)
    self.assertAllClose(4 * scores[MetricKeys.LOSS_MEAN], scores["loss"])
    self.assertLess(scores["average_loss"], np.log(2))

  def test_dnn_restores_its_weights_and_predicts(self):
    folder = self.folder()
    with tf.Graph().as_default():
      for name, shape in (("hiddenlayer_0", [2, 3]), ("logits", [3, 1])):
        tf.Variable(tf.ones(shape), name="dnn/%s/kernel" % name)
      with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        start = tf.train.Saver().save(sess, os.path.join(self.folder(), "start"))
    model = tf.estimator.DNNRegressor(
        [3], columns(), folder, warm_start_from=tf.estimator.WarmStartSettings(start, ".*kernel"))
    model.train(batches, steps=2)
    rows = tf.estimator.inputs.numpy_input_fn({"x": np.float32(X)}, shuffle=False)
    guesses = [row["predictions"][0] for row in model.predict(rows)]
    self.assertAllLess(guesses, 7.5)

  def test_export_is_served(self):
    model = Estimator(line, self.folder())
    model = tf.contrib.estimator.add_metrics(
        model, lambda predictions: {"mean": tf.metrics.mean(predictions["y"])})
    receiver = tf.estimator.export.build_raw_serving_input_receiver_fn(
        {"x": tf.placeholder(tf.float32, [None, 2], name="x")})
    scores, (exported,) = tf.estimator.train_and_evaluate(
        model,
        tf.estimator.TrainSpec(batches, 3),
        tf.estimator.EvalSpec(batches, 1, exporters=tf.estimator.FinalExporter("last", receiver)))
    with tf.Session(graph=tf.Graph()) as sess:
      served = tf.saved_model.loader.load(sess, ["serve"], exported).signature_def["serving_default"]
      guesses = sess.run(served.outputs["y"].name, {served.inputs["x"].name: X})
    self.assertAllClose(scores["mean"], guesses.mean())

  def test_tpu_estimator_on_the_cpu(self):
    def model_fn(features, labels, mode, params):
      self.assertEqual(4, params["batch_size"])
      spec = line(features, labels, mode)
      metrics = lambda y: {"mean": tf.metrics.mean(y)}, [spec.predictions["y"]]
      return tpu_estimator.TPUEstimatorSpec(
          mode, loss=spec.loss, train_op=spec.train_op, eval_metrics=metrics)

    config = tpu_config.RunConfig(model_dir=self.folder(), tpu_config=tf.contrib.tpu.TPUConfig(2))
    model = tf.contrib.tpu.TPUEstimator(
        model_fn, config=config, use_tpu=False, train_batch_size=4, eval_batch_size=4)
    scores = model.train(batches, max_steps=2).evaluate(batches, steps=1)
    self.assertEqual(2, scores["global_step"])
    self.assertLess(scores["mean"], 1.625)

  def test_heads(self):
    contrib = tf.contrib.estimator
    heads = [
        head_lib._regression_head(),
        contrib.regression_head(),
        contrib.binary_classification_head(),
        contrib.logistic_regression_head(),
        contrib.poisson_regression_head(),
        contrib.multi_class_head(3),
    ]
    logits = lambda head: tf.tile([[0.5], [-1.0], [2.0], [0.0]], [1, head.logits_dimension])
    specs = [head.create_estimator_spec({}, "eval", logits(head), tf.constant(Y)) for head in heads]
    with self.test_session() as sess:
      losses = sess.run([spec.loss for spec in specs])
    self.assertAllClose([5.25, 1.3125], losses[:2])
    self.assertAllClose(losses[2], losses[3])
    self.assertAllClose(np.log(3), losses[5])

  def test_keras_model(self):
    dense = tf.keras.layers.Dense(1, kernel_initializer="ones")
    x = tf.keras.Input([2], name="x")
    network = tf.keras.Model(x, dense(x))
    network.compile(tf.train.GradientDescentOptimizer(0.1), "mse")
    model = tf.keras.estimator.model_to_estimator(network, model_dir=self.folder())
    self.assertLess(model.train(batches, steps=2).evaluate(batches, steps=1)["loss"], 2.0625)

  def test_strategy_on_one_machine(self):
    config = tf.estimator.RunConfig(train_distribute=tf.distribute.MirroredStrategy(["/cpu:0"]))

    def model_fn(features, labels, mode):
      loss = tf.square(tf.get_variable("w", initializer=2.0))
      step = tf.train.GradientDescentOptimizer(0.25).minimize(loss, tf.train.get_global_step())
      return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=step)

    model = Estimator(model_fn, self.folder(), config).train(batches, steps=2)
    self.assertAllClose(0.5, model.get_variable_value("w"))
