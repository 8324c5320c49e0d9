"""Tests for model_testing.py."""

import numpy as np
import tensorflow as tf

import model_testing
from model_testing import test_with_strategy


class StrategyTest(tf.test.TestCase):
    def test_one_replica_for_each_gpu(self):
        gpus = tf.config.experimental.list_physical_devices("GPU")
        strategy = model_testing.pick_strategy()
        self.assertEqual(max(1, len(gpus)), strategy.num_replicas_in_sync)

    @test_with_strategy
    def test_variable_in_scope(self, strategy):
        with strategy.scope():
            weights = tf.Variable([0.5, 1.5])
        self.evaluate(tf.global_variables_initializer())
        self.assertAllEqual([0.5, 1.5], self.evaluate(weights))

    @test_with_strategy
    def test_mean_over_replicas(self, strategy):
        with strategy.scope():
            per_replica = strategy.extended.call_for_each_replica(lambda: tf.constant(3.0) * 2.0)
            mean = strategy.reduce(tf.distribute.ReduceOp.MEAN, per_replica, axis=None)
        with self.test_session(use_gpu=True) as sess:
            self.assertAllClose(6.0, sess.run(mean))


class CoordinateGridTest(tf.test.TestCase):
    def test_values(self):
        grid = model_testing.coordinate_grid(1, 2, 3, 1)
        with self.test_session():
            self.assertAllEqual([[0, 1, 2], [1, 2, 3]], tf.squeeze(grid).eval())

    def test_pooling(self):
        grid = model_testing.coordinate_grid(1, 4, 4, 1)
        pooled = tf.nn.max_pool(grid, [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
        with self.test_session() as sess:
            self.assertAllEqual([[2, 4], [4, 6]], sess.run(pooled)[0, :, :, 0])

    def test_convolution(self):
        grid = model_testing.coordinate_grid(1, 3, 3, 2)
        summed = tf.nn.conv2d(
            grid, filter=tf.ones([2, 2, 2, 1]), strides=[1, 1, 1, 1], padding="VALID"
        )
        with self.test_session() as sess:
            self.assertAllClose([[8, 16], [16, 24]], sess.run(summed)[0, :, :, 0])

    def test_unknown_size(self):
        images = model_testing.grid_or_placeholder(1, None, None, 1)
        self.assertIsNone(images.get_shape()[1].value)
        means = tf.reduce_mean(images, [1, 2], keep_dims=True)
        with self.test_session() as sess:
            got = sess.run(means, {images: np.arange(6).reshape(1, 2, 3, 1)})
        self.assertAllClose([[[[2.5]]]], got)


if __name__ == "__main__":
    tf.test.main()
