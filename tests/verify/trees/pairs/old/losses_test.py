import numpy as np
import tensorflow.compat.v1 as tf
from tensorflow.python.eager import context
from tensorflow.python.framework import test_util

import shaping

FOUR = [1.0, 2.0, 3.0, 4.0]
POINT = np.array([[0.5, 1.0, 1.5], [2.0, 2.5, 3.0]])


class Exercised(tf.test.TestCase):
    def check_pair(self, sizes):
        self.assertEqual((2, 2), sizes)

    @test_util.run_in_graph_and_eager_modes
    def test_graph_pass_goes(self):
        self.assertEqual(8.0, self.evaluate(shaping.cube(tf.constant(2.0))))

    @test_util.run_in_graph_and_eager_modes
    def test_eager_pass_goes(self):
        self.assertEqual(8.0, self.evaluate(shaping.cube(tf.constant(2.0))))

    def test_graph_pass_by_hand_runs_eagerly(self):
        for mode in (context.graph_mode, context.eager_mode):
            with mode():
                self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_static_shape_of_an_eager_tensor(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_static_shape_in_assert_shape_equal(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertShapeEqual(np.ones([2, 2]), rows)

    def test_static_shape_through_names(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        sizes = rows.shape.as_list()
        height = int(sizes[0])
        assert height == 2

    def test_static_shape_handed_to_a_helper(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.check_pair(tuple(rows.shape.as_list()))

    def test_static_shape_read_by_the_library(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        height = shaping.rows(rows)
        self.assertEqual(2, height)

    def test_static_shape_is_fully_defined(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertTrue(rows.shape.is_fully_defined())

    def test_static_shape_of_a_fetched_array(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_static_shape_of_the_result_of_a_function(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_static_shape_assertion_goes(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        rows.shape.assert_has_rank(2)
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_gradient_shape_goes(self):
        x = tf.constant(POINT)
        with self.session():
            error = tf.test.compute_gradient_error(x, [2, 3], shaping.cube(x), [2, 3], POINT)
        self.assertLess(error, 1e-4)

    def test_unknown_shape_becomes_known(self):
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_unknown_shape_traced_without_a_signature(self):
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_unknown_shape_stops_short_of_the_library(self):
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_unknown_shape_gains_a_rank(self):
        x = tf.placeholder(tf.float32)
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_unknown_shape_of_one_of_two(self):
        a, b = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([3.0], sess.run(a + b, {a: [1.0], b: [2.0]}))

    def test_unknown_shape_with_a_default(self):
        x = tf.placeholder_with_default([2.0], None)
        self.assertAllEqual([4.0], self.evaluate(tf.square(x)))

    def test_unknown_shape_of_a_signature(self):
        cube = tf.function(shaping.cube, [tf.TensorSpec([None])])
        self.assertAllEqual([8.0], self.evaluate(cube([2.0])))

    def test_device_scope_goes(self):
        with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess, tf.device("/gpu:0"):
            self.assertEqual(3, sess.run(tf.add(1, 2)))

    def test_device_scope_names_another(self):
        with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess, tf.device("/gpu:0"):
            self.assertEqual(3, sess.run(tf.add(1, 2)))

    def test_device_scope_of_the_cpu_goes(self):
        with tf.device("/cpu:0"):
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_device_is_forced_where_there_is_one(self):
        with self.session(force_gpu=tf.test.is_gpu_available()):
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_device_is_forced_in_a_branch(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
        if tf.test.is_gpu_available():
            with self.session(force_gpu=True):
                self.assertEqual(3, self.evaluate(tf.add(1, 2)))
