"""Tests for model_testing.py."""

import numpy as np
import tensorflow as tf

import model_testing
from _tf1_e7e8cf_support import _tf1_graph_mode_class, _tf1_graph_mode_for
from model_testing import test_with_strategy


class StrategyTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        _tf1_graph_mode_for(self)

    def test_one_replica_for_each_gpu(self):
        gpus = tf.config.experimental.list_physical_devices("GPU")
        strategy = model_testing.pick_strategy()
        self.assertEqual(max(1, len(gpus)), strategy.num_replicas_in_sync)

    @test_with_strategy
    def test_variable_in_scope(self, strategy):
        with strategy.scope():
            weights = tf.compat.v1.Variable([0.5, 1.5])
        self.evaluate(tf.compat.v1.global_variables_initializer())
        self.assertAllEqual([0.5, 1.5], self.evaluate(weights))

    @test_with_strategy
    def test_mean_over_replicas(self, strategy):
        with strategy.scope():
            per_replica = strategy.extended.call_for_each_replica(lambda: tf.constant(3.0) * 2.0)
            mean = strategy.reduce(tf.distribute.ReduceOp.MEAN, per_replica, axis=None)
        with self.cached_session(use_gpu=True):
            self.assertAllClose(6.0, self.evaluate(mean))


@_tf1_graph_mode_class()
class CoordinateGridTest(tf.test.TestCase):
    def test_values(self):
        grid = model_testing.coordinate_grid(1, 2, 3, 1)
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([[0, 1, 2], [1, 2, 3]], tf.squeeze(grid).eval())

    def test_pooling(self):
        grid = model_testing.coordinate_grid(1, 4, 4, 1)
        pooled = tf.nn.max_pool2d(grid, [1, 2, 2, 1], [1, 2, 2, 1], "VALID",
                                  name="MaxPool")
        with self.cached_session(use_gpu=False):
            self.assertAllEqual([[2, 4], [4, 6]], self.evaluate(pooled)[0, :, :, 0])

    def test_convolution(self):
        grid = model_testing.coordinate_grid(1, 3, 3, 2)
        summed = tf.nn.conv2d(
            grid, filters=tf.ones([2, 2, 2, 1]), strides=[1, 1, 1, 1], padding="VALID"
        )
        with self.cached_session(use_gpu=False):
            self.assertAllClose([[8, 16], [16, 24]], self.evaluate(summed)[0, :, :, 0])

    def test_unknown_size(self):
        images = model_testing.grid_or_placeholder(1, None, None, 1)
        self.assertIsNone(tf.compat.dimension_value(images.get_shape()[1]))
        means = tf.reduce_mean(images, [1, 2], keepdims=True)
        with self.cached_session(use_gpu=False) as sess:
            got = sess.run(means, {images: np.arange(6).reshape(1, 2, 3, 1)})
        self.assertAllClose([[[[2.5]]]], got)


if __name__ == "__main__":
    tf.test.main()
