"""tf-slim and tf-keras do what contrib and tf.keras did, with no environment variable."""
from unittest import mock

import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn
from tensorflow.python.framework import test_util

slim = tf.contrib.slim


class PackagesTest(tf.test.TestCase):

    def test_slim_batch_norm_trains(self):
        with slim.arg_scope([slim.batch_norm], decay=0.5, epsilon=0.0):
            out = slim.batch_norm(tf.constant([[1.0], [3.0]]), is_training=tf.constant(True))
        step = slim.learning.create_train_op(
            tf.reduce_sum(out), tf.train.GradientDescentOptimizer(1.0), clip_gradient_norm=1.0)
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertAllClose(sess.run(out), [[-1.0], [1.0]], atol=1e-4)
            sess.run(step)
            self.assertAllClose(sess.run(slim.get_unique_variable("BatchNorm/moving_mean")), [1.0])
            self.assertAllClose(sess.run(slim.get_unique_variable("BatchNorm/beta")), [-1.0])

    def test_block_cell(self):
        with tf.variable_scope("", initializer=tf.constant_initializer(0.5)):
            out, _ = tf.nn.dynamic_rnn(rnn.LSTMBlockCell(1), tf.ones([1, 2, 1]), dtype=tf.float32)
        self.evaluate(tf.global_variables_initializer())
        self.assertAllClose(self.evaluate(out).ravel(), [0.174270, 0.335010], atol=1e-5)
        self.assertEqual(tf.trainable_variables()[0].op.name, "rnn/lstm_cell/kernel")

    def test_keras_model(self):
        model = tf.keras.Sequential([
            tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros", input_shape=[1])])
        model.compile(tf.keras.optimizers.SGD(lr=0.25), "mse")
        model.fit(np.ones([1, 1]), np.ones([1, 1]), verbose=0)
        self.assertAllClose(model.get_weights(), [[[0.5]]])

    def test_lookup(self):
        table = tf.contrib.lookup.HashTable(
            tf.contrib.lookup.KeyValueTensorInitializer(["a"], [4]), -1)
        with self.test_session():
            table.init.run()
            self.assertAllEqual(table.lookup(tf.constant(["a", "b"])).eval(), [4, -1])

    def test_patch_in_compat(self):
        with mock.patch("tensorflow.logging.info") as info, mock.patch.object(tf, "div") as div:
            tf.logging.info(tf.div(1, 2))
        info.assert_called_once_with(div.return_value)
        self.assertEqual(self.evaluate(tf.div(7, 2)), 3)

    @test_util.run_v1_only("needs a graph")
    def test_is_not_skipped(self):
        self.assertFalse(tf.executing_eagerly())
