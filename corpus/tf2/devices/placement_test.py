"""Values that cross between devices, and what a session is told of them."""

import os
import sys

import tensorflow as tf
from tensorflow.python.ops import data_flow_ops

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_50b455_support import _tf1_graph_mode_class

TWO_CPUS = tf.compat.v1.ConfigProto(device_count={"CPU": 2})


@_tf1_graph_mode_class()
class PlacementTest(tf.test.TestCase):
    def test_a_sum_over_two_cpus(self):
        parts = []
        for number in range(2):
            with tf.device("/cpu:%d" % number):
                parts.append(tf.fill([2], number + 1.0))
        with tf.compat.v1.Session(config=TWO_CPUS):
            self.assertAllEqual([3, 3], self.evaluate(tf.add_n(parts)))

    def test_a_gradient_comes_back(self):
        x = tf.constant(3.0)
        with tf.device("/cpu:1"):
            y = x * x
        (slope,) = tf.compat.v1.gradients(y, x, colocate_gradients_with_ops=True)
        with tf.compat.v1.Session(config=TWO_CPUS):
            self.assertEqual(6, self.evaluate(slope))

    def test_a_variable_is_changed_from_afar(self):
        with tf.device("/cpu:1"):
            count = tf.compat.v1.Variable(1)
        with tf.compat.v1.Session(config=TWO_CPUS):
            self.evaluate(count.initializer)
            self.assertEqual(5, self.evaluate(tf.compat.v1.assign_add(count, 4)))

    def test_soft_placement_finds_another_device(self):
        with tf.device("/gpu:7"):
            word = tf.strings.join(["a", "b"])
        with tf.compat.v1.Session(
                config=tf.compat.v1.ConfigProto(allow_soft_placement=True)):
            self.assertEqual(b"ab", self.evaluate(word))

    def test_inner_scopes_complete_outer_ones(self):
        with tf.device("/job:worker"), tf.device("/cpu:1"):
            self.assertEqual("/job:worker/device:CPU:1", tf.constant(1).device)

    def test_variables_take_turns_on_the_servers(self):
        with tf.compat.v1.device(tf.compat.v1.train.replica_device_setter(ps_tasks=2)):
            devices = [tf.compat.v1.Variable(0).device for _ in range(3)]
        self.assertEqual(["0", "1", "0"], [device[-1] for device in devices])

    def test_a_staging_area_keeps_the_order(self):
        area, fed = data_flow_ops.StagingArea([tf.float32]), tf.compat.v1.placeholder(tf.float32, [])
        put, got = area.put([fed]), area.get()
        with self.cached_session(use_gpu=False) as sess:
            for value in (1, 2):
                sess.run(put, {fed: value})
            self.assertEqual([[1], [2]], [self.evaluate(got) for _ in range(2)])
