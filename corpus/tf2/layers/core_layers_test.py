"""`tf.layers`, and the convolutions and losses under them."""

import os
import sys

import numpy as np
import tensorflow as tf
from tf_keras.api._v1.keras.__internal__.legacy import layers as v1_layers

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_85c0aa_support import _tf1_conv2d_transpose, _tf1_graph_mode_class

ROWS = np.array([[1.0, 2.0, 3.0], [-1.0, 0.0, 0.5]], np.float32)
IMAGE = np.arange(16, dtype=np.float32).reshape(1, 4, 4, 1)
HALVES = tf.compat.v1.constant_initializer(0.5)


@_tf1_graph_mode_class()
class CoreLayersTest(tf.test.TestCase):
    def value_of(self, tensor, feeds=None):
        with self.cached_session() as sess:
            self.evaluate(tf.compat.v1.global_variables_initializer())
            return sess.run(tensor, feeds)

    def test_dense(self):
        outputs = v1_layers.dense(tf.constant(ROWS), 1, tf.nn.relu, kernel_initializer=HALVES)
        self.assertAllClose([[3], [0]], self.value_of(outputs))

    def test_names_count_up(self):
        v1_layers.dense(v1_layers.dense(tf.constant(ROWS), 2), 2, use_bias=False)
        names = [variable.op.name for variable in tf.compat.v1.trainable_variables()]
        self.assertEqual(["dense/kernel", "dense/bias", "dense_1/kernel"], names)

    def test_an_object_shares_its_weights(self):
        layer = v1_layers.Dense(2,
                                kernel_initializer=tf.compat.v1.glorot_uniform_initializer(seed=1))
        once, twice = self.value_of([layer(tf.constant(ROWS)), layer(tf.constant(2 * ROWS))])
        self.assertAllClose(2 * once, twice)

    def test_reuse_by_scope(self):
        for _ in range(2):
            with tf.compat.v1.variable_scope("tower"):
                v1_layers.dense(tf.constant(ROWS), 2, name="out", reuse=tf.compat.v1.AUTO_REUSE)
        self.assertEqual(2, len(tf.compat.v1.trainable_variables()))

    def test_reuse_from_the_middle_of_a_scope(self):
        with tf.compat.v1.variable_scope("steps"):
            first = tf.compat.v1.get_variable("w", [1])
            tf.compat.v1.get_variable_scope().reuse_variables()
            self.assertIs(first, tf.compat.v1.get_variable("w", [1]))

    def test_convolution_in_three_dimensions(self):
        outputs = v1_layers.conv3d(tf.ones([1, 2, 2, 2, 1]), 1, 2, kernel_initializer=HALVES)
        self.assertAllClose([4], self.value_of(outputs).ravel())

    def test_transposed_convolution(self):
        spread = _tf1_conv2d_transpose(
            IMAGE[:, :1, :2], tf.ones([2, 2, 1, 1]), [1, 2, 4, 1], [1, 2, 2, 1]
        )
        self.assertAllEqual([[0, 0, 1, 1]] * 2, self.value_of(spread)[0, :, :, 0])

    def test_average_pooling_with_a_bias(self):
        pooled = tf.nn.avg_pool2d(input=IMAGE, ksize=[1, 4, 4, 1], strides=[1] * 4, padding="VALID",
                                  name="AvgPool")
        self.assertAllClose([8.5], self.value_of(tf.nn.bias_add(pooled, [1.0])).ravel())

    def test_dropout_is_off_unless_training(self):
        self.assertAllEqual(ROWS, self.value_of(v1_layers.dropout(tf.constant(ROWS), 0.9)))

    def test_dropout_takes_what_to_keep(self):
        kept = self.value_of(tf.nn.dropout(tf.ones([2000]), rate=0.2, seed=3))
        self.assertNear(0.8, np.mean(kept > 0), 0.05)

    def test_spread_of_initializers(self):
        normal = tf.compat.v1.get_variable(
            "n", [900], initializer=tf.compat.v1.random_normal_initializer(0, 2, seed=1))
        even = tf.compat.v1.get_variable(
            "u", [900], initializer=tf.compat.v1.random_uniform_initializer(1, 2, seed=1))
        values = self.value_of([normal, even])
        self.assertNear(2, values[0].std(), 0.2)
        self.assertNear(1.5, values[1].mean(), 0.05)

    def test_variance_scaling(self):
        scaled = tf.compat.v1.initializers.variance_scaling(2.0, seed=4)
        kernel = self.value_of(tf.compat.v1.get_variable("k", [50, 40], initializer=scaled))
        self.assertNear(0.2, kernel.std(), 0.02)

    def test_sigmoid_cross_entropy(self):
        loss = tf.nn.sigmoid_cross_entropy_with_logits(labels=[1.0, 0.0], logits=[0.0, 0.0])
        self.assertAllClose([np.log(2)] * 2, self.value_of(loss))

    def test_sparse_and_dense_labels_agree(self):
        sparse = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[2, 0], logits=ROWS)
        dense = tf.compat.v1.nn.softmax_cross_entropy_with_logits(
            labels=tf.one_hot([2, 0], 3), logits=ROWS)
        self.assertAllClose(*self.value_of([sparse, dense]))

    def test_no_gradient_reaches_the_labels(self):
        labels = tf.constant([[0.5, 0.5, 0.0]] * 2)
        loss = tf.compat.v1.nn.softmax_cross_entropy_with_logits(labels=labels, logits=ROWS)
        self.assertEqual([None], tf.gradients(loss, labels))

    def test_rows_without_weight_do_not_count(self):
        mean = tf.compat.v1.losses.mean_squared_error([0.0, 0.0], [2.0, 9.0], weights=[1.0, 0.0])
        total = tf.compat.v1.losses.mean_squared_error(
            [0.0, 0.0], [2.0, 1.0], reduction=tf.compat.v1.losses.Reduction.SUM
        )
        self.assertAllClose([4, 5], self.value_of([mean, total]))

    def test_a_collection_of_penalties(self):
        for size in (1.0, 2.0):
            tf.compat.v1.add_to_collection("penalties", tf.constant(size))
        self.assertEqual(3, self.value_of(tf.add_n(tf.compat.v1.get_collection("penalties"))))

    def test_resizing_aligns_the_top_left_corner(self):
        resized = tf.compat.v1.image.resize_images(IMAGE, [2, 2])
        self.assertAllClose([0, 2, 8, 10], self.value_of(resized).ravel())

    def test_crop_to_the_middle(self):
        cropped = tf.image.resize_with_crop_or_pad(IMAGE[0], 2, 2)
        self.assertAllEqual([5, 6, 9, 10], self.value_of(cropped).ravel())
