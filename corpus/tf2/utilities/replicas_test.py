"""Helpers that run a function under a distribution strategy."""

import os
import sys

import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_e7e8cf_support import _tf1_graph_mode_class


def on_each_replica(strategy, function):
    with strategy.scope():
        return strategy.experimental_local_results(strategy.run(function))


@_tf1_graph_mode_class()
class ReplicasTest(tf.test.TestCase):
    def value_of(self, tensors):
        with tf.compat.v1.Session(config=tf.compat.v1.ConfigProto(device_count={"CPU": 2})):
            self.evaluate(tf.compat.v1.global_variables_initializer())
            return self.evaluate(tensors)

    def test_each_replica_knows_its_number(self):
        def number():
            return tf.identity(tf.distribute.get_replica_context().replica_id_in_sync_group)

        strategy = tf.compat.v1.distribute.MirroredStrategy(["/cpu:0", "/cpu:1"])
        self.assertEqual((0, 1), self.value_of(on_each_replica(strategy, number)))

    def test_a_sum_over_replicas(self):
        def summed():
            return tf.distribute.get_replica_context().all_reduce("sum", tf.constant(2.0))

        strategy = tf.compat.v1.distribute.MirroredStrategy(["/cpu:0", "/cpu:1"])
        self.assertEqual((4, 4), self.value_of(on_each_replica(strategy, summed)))

    def test_one_device(self):
        strategy = tf.compat.v1.distribute.OneDeviceStrategy("/cpu:0")
        self.assertEqual((7,), self.value_of(on_each_replica(strategy, lambda: tf.constant(7))))

    def test_the_default_has_one_replica(self):
        self.assertEqual(1, tf.distribute.get_strategy().num_replicas_in_sync)
