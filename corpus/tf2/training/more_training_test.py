"""Optimizers, schedules and gradients that the plain cases leave out."""

import os
import sys

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import test_util

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_97e8ad_support import _tf1_graph_mode_for


class MoreTrainingTest(tf.test.TestCase):
    def setUp(self):
        super().setUp()
        _tf1_graph_mode_for(self)

    def test_one_step_of_descent(self):
        weight = tf.compat.v1.Variable(2.0)
        loss = weight * weight
        optimizer = tf.compat.v1.train.GradientDescentOptimizer(0.25)
        step = optimizer.minimize(loss)
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.evaluate(step)
            self.assertEqual(1.0, self.evaluate(weight))

    def test_rmsprop_starts_its_mean_square_at_one(self):
        weight = tf.compat.v1.Variable(1.0)
        step = tf.compat.v1.train.RMSPropOptimizer(0.1).minimize(3 * weight)
        with self.cached_session(use_gpu=False):
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.evaluate(step)
            self.assertAllClose(1 - 0.3 / np.sqrt(1.8), self.evaluate(weight))

    def test_momentum_leaves_other_rows_alone(self):
        table, row = tf.compat.v1.Variable([[0.0], [0.0]]), tf.compat.v1.placeholder(tf.int32, [1])
        step = tf.compat.v1.train.MomentumOptimizer(1.0, 0.5).minimize(tf.gather(table, row))
        with self.cached_session(use_gpu=False) as sess:
            self.evaluate(tf.compat.v1.global_variables_initializer())
            for each in (0, 1):
                sess.run(step, {row: [each]})
            self.assertAllEqual([[-1], [-1]], self.evaluate(table))

    def test_a_lookup_has_a_sparse_gradient(self):
        table = tf.compat.v1.Variable(tf.zeros([3, 2]))
        (gradient,) = tf.gradients(tf.compat.v1.nn.embedding_lookup(table, [2]), table)
        self.assertIsInstance(gradient, tf.IndexedSlices)

    def test_a_schedule_in_stairs(self):
        step = tf.compat.v1.placeholder(tf.int32, [])
        rate = tf.compat.v1.train.exponential_decay(1.0, step, 10, 0.5, staircase=True)
        with self.cached_session() as sess:
            self.assertEqual([1, 0.5], [sess.run(rate, {step: n}) for n in (9, 10)])

    def test_clipping_keeps_the_direction(self):
        clipped, norm = tf.clip_by_global_norm([tf.constant([3.0]), tf.constant([4.0])], 1.0)
        with self.cached_session():
            self.assertAllClose([[0.6], [0.8]], self.evaluate(clipped))
            self.assertAllClose(5, self.evaluate(norm))

    def test_the_gradient_checker(self):
        x = tf.constant([1.0, 2.0], tf.float64)
        y = x * x
        with self.cached_session(use_gpu=False):
            exact, numeric = tf.compat.v1.test.compute_gradient(
                x, [2], y, [2], x_init_value=np.ones(2))
        self.assertAllClose(exact, numeric, atol=1e-4)

    def test_with_and_without_a_gpu(self):
        for use_gpu in (False, True):
            with self.cached_session(use_gpu=use_gpu):
                self.assertEqual(3, tf.raw_ops.Add(x=1, y=2).eval())

    def test_a_placeholder_only_in_graphs(self):
        if tf.executing_eagerly():
            return
        x = tf.compat.v1.placeholder(tf.int32, [])
        with self.cached_session(use_gpu=False) as sess:
            self.assertEqual(6, sess.run(x * 2, {x: 3}))

    @test_util.run_deprecated_v1  # it reads a device from the graph
    def test_colocation(self):
        with tf.device("/cpu:0"):
            weight = tf.compat.v1.Variable(1.0)
        with tf.compat.v1.colocate_with(weight):
            self.assertEqual(weight.device, tf.identity(2.0).device)

    def test_a_server_shares_its_variables(self):
        server, count = tf.distribute.Server.create_local_server(), tf.compat.v1.Variable(4)
        with tf.compat.v1.Session(server.target) as first, tf.compat.v1.Session(server.target):
            first.run(count.initializer)
            self.assertEqual(4, self.evaluate(count))


def make_test(size):
    def test(self):
        with self.cached_session():
            self.assertEqual(size, tf.size(tf.ones(size)).eval())

    return test


setattr(MoreTrainingTest, "test_a_size_of_two", make_test(2))  # noqa: B010
