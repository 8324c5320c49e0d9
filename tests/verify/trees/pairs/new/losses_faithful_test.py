import contextlib

import numpy as np
import tensorflow.compat.v1 as tf
from tensorflow.python.framework import test_util

import shaping

FOUR = [1.0, 2.0, 3.0, 4.0]
POINT = np.array([[0.5, 1.0, 1.5], [2.0, 2.5, 3.0]])
CUBE = tf.function(shaping.cube, [tf.TensorSpec(None)])


class Exercised(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def test_both_modes_stay(self):
        self.assertEqual(8.0, self.evaluate(shaping.cube(tf.constant(2.0))))

    def test_both_modes_become_a_call_and_a_trace(self):
        for cube in (tf.function(shaping.cube), shaping.cube):
            self.assertEqual(8.0, self.evaluate(cube(tf.constant(2.0))))

    def test_shape_is_asserted_in_a_function(self):
        @tf.function(autograph=False)
        def build():
            rows = shaping.pair_up(tf.constant(FOUR))
            self.assertEqual([2, 2], rows.get_shape().as_list())

        build()

    def test_shape_is_asserted_under_autograph(self):
        @tf.function
        def build():
            rows = shaping.pair_up(tf.constant(FOUR))
            self.assertEqual([2, 2], rows.get_shape().as_list())

        build()

    def test_shape_of_a_concrete_function(self):
        traced = tf.function(shaping.pair_up).get_concrete_function(tf.constant(FOUR))
        sizes = traced.structured_outputs.shape.as_list()
        self.assertEqual([2, 2], sizes)

    def test_output_shapes_of_a_concrete_function(self):
        traced = tf.function(shaping.pair_up).get_concrete_function(tf.constant(FOUR))
        self.assertEqual([2, 2], traced.output_shapes.as_list())

    def test_shape_is_collected_under_autograph(self):
        found = []

        @tf.function
        def build():
            rows = shaping.pair_up(tf.constant(FOUR))
            found.append(rows.shape.as_list())

        build()
        self.assertEqual([2, 2], found[0])

    def test_shape_of_a_dataset(self):
        data = tf.data.Dataset.from_tensors(FOUR)
        self.assertEqual([4], data.element_spec.shape.as_list())

    def test_shape_of_a_fetched_array_is_no_static_one(self):
        got = self.evaluate(shaping.pair_up(tf.constant(FOUR)))
        self.assertEqual((2, 2), got.shape)

    def test_shape_of_a_constant_is_no_inferred_one(self):
        self.assertEqual([4], tf.constant(FOUR).shape.as_list())

    def test_shape_only_sizes_an_input(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        total = tf.reduce_sum(rows * tf.ones(rows.shape))
        self.assertEqual(10, int(self.evaluate(total)))

    def test_gradient_shape_is_asserted(self):
        x = tf.constant(POINT)
        exact, numeric = tf.compat.v2.test.compute_gradient(shaping.cube, [x], delta=1e-3)
        self.assertLess(np.abs(exact[0] - numeric[0]).max(), 1e-4)
        self.assertEqual([2, 3], shaping.cube(x).shape)

    def test_gradient_shape_is_ensured(self):
        x = tf.constant(POINT)
        cube = lambda x: tf.ensure_shape(shaping.cube(x), [2, 3])
        exact, numeric = tf.compat.v2.test.compute_gradient(cube, [x], delta=1e-3)
        self.assertLess(np.abs(exact[0] - numeric[0]).max(), 1e-4)

    def test_gradient_shape_is_held_by_the_values(self):
        x = tf.constant(POINT)
        exact, numeric = tf.compat.v2.test.compute_gradient(shaping.cube, [x], delta=1e-3)
        self.assertLess(np.abs(exact[0] - numeric[0]).max(), 1e-4)
        self.assertAllClose(POINT**3, shaping.cube(x))

    def test_placeholder_becomes_a_signature(self):
        cube = tf.function(shaping.cube, [tf.TensorSpec([None])], autograph=False)
        self.assertAllEqual([8.0], cube([2.0]))

    def test_placeholder_becomes_a_vaguer_signature(self):
        self.assertAllEqual([8.0], CUBE([2.0]))

    def test_placeholders_share_a_function_traced_before(self):
        self.assertAllEqual([8.0], CUBE([2.0]))
        self.assertAllEqual([8.0], CUBE([2.0]))

    def test_placeholder_of_a_known_shape_goes(self):
        self.assertAllEqual([8.0], shaping.cube(tf.constant([2.0])))

    def test_device_is_spelled_anew(self):
        with tf.device("GPU"):
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_forced_device_becomes_a_scope(self):
        with tf.device("GPU:0") if tf.test.is_gpu_available() else contextlib.nullcontext():
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_two_results_share_a_function(self):
        self._check_both_ways(np.array([1, 2]), np.array([[1, 0], [0, 2]]))

    def _check_both_ways(self, row, square):
        @tf.function(autograph=False)
        def compute():
            return tf.diag(row), tf.diag_part(square)

        spread, taken = compute()
        traced_spread, _ = compute.get_concrete_function().structured_outputs
        self.assertAllClose(self.evaluate(spread), square)
        self.assertAllClose(self.evaluate(taken), row)
        self.assertShapeEqual(square, traced_spread)

    def test_earlier_rounds_are_no_longer_reset(self):
        for start in (1.0, 5.0):
            count = tf.Variable(start)
            self.assertEqual(start + 1, self.evaluate(count.assign_add(1.0)))
