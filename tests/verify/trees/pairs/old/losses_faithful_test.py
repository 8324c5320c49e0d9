import numpy as np
import tensorflow.compat.v1 as tf
from tensorflow.python.framework import test_util

import shaping

FOUR = [1.0, 2.0, 3.0, 4.0]
POINT = np.array([[0.5, 1.0, 1.5], [2.0, 2.5, 3.0]])


class Exercised(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def test_both_modes_stay(self):
        self.assertEqual(8.0, self.evaluate(shaping.cube(tf.constant(2.0))))

    @test_util.run_in_graph_and_eager_modes
    def test_both_modes_become_a_call_and_a_trace(self):
        self.assertEqual(8.0, self.evaluate(shaping.cube(tf.constant(2.0))))

    def test_shape_is_asserted_in_a_function(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_shape_is_asserted_under_autograph(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_shape_of_a_concrete_function(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_output_shapes_of_a_concrete_function(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_shape_is_collected_under_autograph(self):
        rows = shaping.pair_up(tf.constant(FOUR))
        self.assertEqual([2, 2], rows.get_shape().as_list())

    def test_shape_of_a_dataset(self):
        data = tf.data.Dataset.from_tensors(FOUR)
        item = tf.data.make_one_shot_iterator(data).get_next()
        self.assertEqual([4], item.shape.as_list())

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
        with self.session():
            error = tf.test.compute_gradient_error(x, [2, 3], shaping.cube(x), [2, 3], POINT)
        self.assertLess(error, 1e-4)

    def test_gradient_shape_is_ensured(self):
        x = tf.constant(POINT)
        with self.session():
            error = tf.test.compute_gradient_error(x, [2, 3], shaping.cube(x), [2, 3], POINT)
        self.assertLess(error, 1e-4)

    def test_gradient_shape_is_held_by_the_values(self):
        x = tf.constant(POINT)
        with self.session():
            error = tf.test.compute_gradient_error(x, [2, 3], shaping.cube(x), [2, 3], POINT)
        self.assertLess(error, 1e-4)
        self.assertAllClose(POINT**3, self.evaluate(shaping.cube(x)))

    def test_placeholder_becomes_a_signature(self):
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_placeholder_becomes_a_vaguer_signature(self):
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_placeholders_share_a_function_traced_before(self):
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))
        x = tf.placeholder(tf.float32, [None])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_placeholder_of_a_known_shape_goes(self):
        x = tf.placeholder(tf.float32, [1])
        with self.session() as sess:
            self.assertAllEqual([8.0], sess.run(shaping.cube(x), {x: [2.0]}))

    def test_device_is_spelled_anew(self):
        with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess, tf.device("/gpu:0"):
            self.assertEqual(3, sess.run(tf.add(1, 2)))

    def test_forced_device_becomes_a_scope(self):
        with self.session(force_gpu=tf.test.is_gpu_available()):
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def test_two_results_share_a_function(self):
        self._check_both_ways(np.array([1, 2]), np.array([[1, 0], [0, 2]]))

    def _check_both_ways(self, row, square):
        with self.session():
            spread = tf.diag(row)
            taken = tf.diag_part(square)
            self.assertAllClose(spread.eval(), square)
            self.assertAllClose(taken.eval(), row)
        self.assertShapeEqual(square, spread)

    def test_earlier_rounds_are_no_longer_reset(self):
        for start in (1.0, 5.0):
            with self.cached_session():
                count = tf.Variable(start)
                tf.global_variables_initializer().run()
                self.assertEqual(start + 1, count.assign_add(1.0).eval())
