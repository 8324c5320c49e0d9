"""Helpers that run a function under a distribution strategy."""

import tensorflow as tf


def on_each_replica(strategy, function):
    with strategy.scope():
        return strategy.experimental_local_results(strategy.experimental_run_v2(function))


class ReplicasTest(tf.test.TestCase):
    def value_of(self, tensors):
        with tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as sess:
            sess.run(tf.global_variables_initializer())
            return sess.run(tensors)

    def test_each_replica_knows_its_number(self):
        def number():
            return tf.identity(tf.distribute.get_replica_context().replica_id_in_sync_group)

        strategy = tf.distribute.MirroredStrategy(["/cpu:0", "/cpu:1"])
        self.assertEqual((0, 1), self.value_of(on_each_replica(strategy, number)))

    def test_a_sum_over_replicas(self):
        def summed():
            return tf.distribute.get_replica_context().all_reduce("sum", tf.constant(2.0))

        strategy = tf.distribute.MirroredStrategy(["/cpu:0", "/cpu:1"])
        self.assertEqual((4, 4), self.value_of(on_each_replica(strategy, summed)))

    def test_one_device(self):
        strategy = tf.distribute.OneDeviceStrategy("/cpu:0")
        self.assertEqual((7,), self.value_of(on_each_replica(strategy, lambda: tf.constant(7))))

    def test_the_default_has_one_replica(self):
        self.assertEqual(1, tf.distribute.get_strategy().num_replicas_in_sync)
