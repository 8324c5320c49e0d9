"""`tf.contrib`: slim, its layers and losses, and small tools."""

import os
import sys

import numpy as np
import tensorflow as tf
import tf_slim
import tf_slim as slim
import tf_slim as variables
from tf_slim.layers import utils
import tf_slim as layers
import tf_slim as regularizers
from tf_slim import losses as loss_ops
from tensorflow.python.framework import test_util

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_85c0aa_support import (
    _tf1_HParams, _tf1_alpha_dropout, _tf1_graph_mode, _tf1_mended,
    _tf1_xavier_initializer)

IMAGE = np.arange(16, dtype=np.float32).reshape(1, 4, 4, 1)
ONES = tf.compat.v1.ones_initializer()


class ContribLayersTest(tf.test.TestCase):
    def value_of(self, tensor):
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            return self.evaluate(tensor)

    @_tf1_graph_mode()
    def test_fully_connected_rectifies_by_default(self):
        rows = tf.constant([[1.0, 2.0], [-1.0, -2.0]])
        outputs = tf_slim.fully_connected(rows, 1, weights_initializer=ONES)
        self.assertAllEqual([[3], [0]], self.value_of(outputs))

    @_tf1_graph_mode()
    def test_convolution_pads_by_default(self):
        outputs = tf_slim.conv2d(tf.ones([1, 2, 2, 1]), 1, 3, weights_initializer=ONES)
        self.assertAllEqual([4] * 4, self.value_of(outputs).ravel())

    @_tf1_graph_mode()
    def test_arg_scope_sets_defaults(self):
        with slim.arg_scope([slim.conv2d], padding="VALID", weights_initializer=ONES):
            outputs = slim.conv2d(tf.constant(IMAGE), 1, 4)
        self.assertAllEqual([120], self.value_of(outputs).ravel())

    @_tf1_graph_mode()
    def test_pooling_strides_by_two(self):
        image = tf.constant(IMAGE)
        largest, mean = self.value_of([layers.max_pool2d(image, 2), layers.avg_pool2d(image, 2)])
        self.assertAllEqual([5, 7, 13, 15], largest.ravel())
        self.assertAllEqual([2.5, 4.5, 10.5, 12.5], mean.ravel())

    @_tf1_graph_mode()
    def test_repeat_names_its_layers(self):
        layers.repeat(tf.ones([1, 2]), 2, layers.fully_connected, 2, scope="fc")
        names = [variable.op.name for variable in variables.get_model_variables(suffix="weights")]
        self.assertEqual(["fc/fc_1/weights", "fc/fc_2/weights"], names)

    @_tf1_graph_mode()
    def test_end_points(self):
        layers.fully_connected(tf.ones([1, 2]), 2, scope="head", outputs_collections="ends")
        self.assertEqual(["head"], list(utils.convert_collection_to_dict("ends")))

    @_tf1_graph_mode()
    def test_batch_norm_while_training(self):
        normal = self.value_of(_tf1_mended(layers.batch_norm)(tf.constant(IMAGE), is_training=True))
        self.assertAllClose([0, 1], [normal.mean(), normal.std()], atol=1e-3)

    @_tf1_graph_mode()
    def test_slims_batch_norm_at_inference(self):
        outputs = _tf1_mended(slim.batch_norm)(tf.constant([[2.0]]), is_training=False, epsilon=3.0)
        self.assertAllClose([[1]], self.value_of(outputs))

    @_tf1_graph_mode()
    def test_dropout_at_inference(self):
        outputs = layers.dropout(tf.constant(IMAGE), 0.1, is_training=False)
        self.assertAllEqual(IMAGE, self.value_of(outputs))

    @_tf1_graph_mode()
    def test_alpha_dropout_that_keeps_all(self):
        outputs = _tf1_alpha_dropout(tf.constant(IMAGE), 1.0)
        self.assertAllEqual(IMAGE, self.value_of(outputs))

    @_tf1_graph_mode()
    def test_l2_is_half_the_sum_of_squares(self):
        penalty = regularizers.l2_regularizer(0.1)(tf.constant([3.0, 4.0]))
        self.assertAllClose(1.25, self.value_of(penalty))

    @_tf1_graph_mode()
    def test_total_loss(self):
        loss_ops.log_loss(tf.constant([[0.5]]), tf.constant([[1.0]]))
        self.assertAllClose(np.log(2), self.value_of(loss_ops.get_total_loss()))

    @_tf1_graph_mode()
    def test_accuracy(self):
        share = _tf1_mended(tf_slim.metrics.accuracy)(
            tf.constant([1, 2, 3, 4]), tf.constant([1, 2, 3, 0]))
        self.assertEqual(0.75, self.value_of(share))

    @_tf1_graph_mode()
    def test_xavier_stays_within_its_limit(self):
        xavier = _tf1_xavier_initializer(seed=1)
        kernel = self.value_of(tf.compat.v1.get_variable("kernel", [12, 12], initializer=xavier))
        self.assertNear(0.5, np.abs(kernel).max(), 0.03)

    def test_nests(self):
        doubled = tf.nest.map_structure(lambda n: 2 * n, {"b": 1, "a": (2, 3)})
        flat = tf.nest.flatten(doubled)
        self.assertEqual([4, 6, 2], flat)
        self.assertEqual(doubled, tf.nest.pack_sequence_as(doubled, flat))
        self.assertTrue(tf.nest.is_nested(doubled))

    @_tf1_graph_mode()
    def test_what_is_a_tensor(self):
        self.assertTrue(tf.is_tensor(tf.constant(1)))
        self.assertFalse(tf.is_tensor(np.ones(1)))

    @_tf1_graph_mode()
    def test_spec_of_a_tensor(self):
        spec = tf.TensorSpec([None, 4], tf.float32)
        self.assertTrue(spec.is_compatible_with(tf.constant(IMAGE[0, :, :, 0])))

    def test_hyperparameters_keep_their_types(self):
        settings = _tf1_HParams(rate=0.1, widths=[4], name="a")
        settings.parse("rate=2,widths=[8,16]")
        self.assertEqual({"rate": 2.0, "widths": [8, 16], "name": "a"}, settings.values())

    @_tf1_graph_mode()
    def test_defun(self):
        self.assertEqual(9, self.value_of(tf.function(lambda x: x * x)(tf.constant(3))))

    @test_util.run_in_graph_and_eager_modes()
    def test_a_tape_in_either_mode(self):
        x = tf.constant(3.0)
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = x * x
        self.assertEqual(6, self.evaluate(tape.gradient(y, x)))
