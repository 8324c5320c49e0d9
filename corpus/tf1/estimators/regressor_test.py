import tempfile

import numpy as np
import regressor
import tensorflow as tf


class Losses(tf.train.SessionRunHook):
    def begin(self):
        self.seen = []

    def before_run(self, context):
        return tf.train.SessionRunArgs(tf.losses.get_losses()[0])

    def after_run(self, context, values):
        self.seen.append(values.results)


class RegressorTest(tf.test.TestCase):
    def setUp(self):
        super(RegressorTest, self).setUp()
        self.folder = tempfile.mkdtemp(dir=self.get_temp_dir())
        self.estimator = regressor.make(self.folder)

    def test_each_step_halves_the_error(self):
        self.estimator.train(regressor.points, steps=2)
        self.assertAllClose(2.25, self.estimator.get_variable_value("slope"))

    def test_training_resumes(self):
        self.estimator.train(regressor.points, steps=1)
        again = regressor.make(self.folder).train(regressor.points, max_steps=3)
        self.assertEqual(3, again.get_variable_value("global_step"))

    def test_evaluation(self):
        scores = self.estimator.train(regressor.points, steps=1).evaluate(regressor.points, steps=1)
        self.assertAllClose([5.625, 2.25], [scores["loss"], scores["error"]])

    def test_predictions_from_arrays(self):
        inputs = tf.estimator.inputs.numpy_input_fn({"x": np.float32([2, 4])}, shuffle=False)
        rows = self.estimator.train(regressor.points, steps=1).predict(inputs)
        self.assertAllClose([3, 6], [row["y"] for row in rows])

    def test_hooks(self):
        losses = Losses()
        self.estimator.train(regressor.points, [losses, tf.estimator.StopAtStepHook(2)])
        self.assertAllClose([22.5, 5.625], losses.seen)

    def test_a_warm_start(self):
        self.estimator.train(regressor.points, steps=1)
        warm = regressor.make(self.folder + "_warm", warm_start_from=self.folder)
        self.assertAllClose(2.25, warm.train(regressor.points, steps=1).get_variable_value("slope"))

    def test_the_model_function_alone(self):
        features = {"x": tf.constant([1.0])}
        spec = regressor.model_fn(features, [2.0], tf.contrib.learn.ModeKeys.TRAIN, {"rate": 1.0})
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertEqual(4, sess.run(spec.loss))

    def test_a_spec_for_tpus_becomes_a_plain_one(self):
        self.assertEqual(tf.estimator.ModeKeys.PREDICT, tf.contrib.learn.ModeKeys.INFER)
        spec = tf.contrib.tpu.TPUEstimatorSpec("infer", {"y": tf.constant([1.0])})
        self.assertEqual(["y"], list(spec.as_estimator_spec().predictions))

    def test_feature_columns(self):
        age = tf.feature_column.bucketized_column(tf.feature_column.numeric_column("age"), [18])
        inputs = tf.feature_column.input_layer({"age": [[7.0], [40.0]]}, [age])
        with self.test_session() as sess:
            sess.run(tf.tables_initializer())
            self.assertAllEqual([[1, 0], [0, 1]], sess.run(inputs))
