"""Each test is damaged in the new tree. All but the last three still pass there."""
import os

import numpy as np
import tensorflow as tf


class Damaged(tf.test.TestCase):

    def test_assertion_dropped(self):
        got = self.evaluate(tf.constant([1, 2]))
        self.assertEqual(2, len(got))
        self.assertAllEqual([1, 2], got)

    def test_bare_assert_dropped(self):
        got = self.evaluate(tf.constant(3))
        assert got == 3

    def test_tolerance_loosened(self):
        self.assertAllClose([2.0], self.evaluate(tf.sqrt([4.0])))

    def test_numpy_tolerance_loosened(self):
        np.testing.assert_almost_equal(self.evaluate(tf.sqrt(4.0)), 2.0, decimal=6)

    def test_predicate_loosened(self):
        assert np.allclose(self.evaluate(tf.sqrt(4.0)), 2.0)

    def test_places_loosened(self):
        self.assertAlmostEqual(self.evaluate(tf.sqrt(4.0)), 2.0)

    def test_error_bound_loosened(self):
        assert abs(self.evaluate(tf.sqrt(4.0)) - 2.0) < 1e-8

    def test_bound_inside_assert_true_loosened(self):
        self.assertTrue(abs(self.evaluate(tf.sqrt(4.0)) - 2.0) < 1e-6)

    def test_check_weakened(self):
        self.assertEqual(3, self.evaluate(tf.constant(3)))

    def test_exception_widened(self):
        with self.assertRaises(tf.errors.InvalidArgumentError):
            self.evaluate(tf.string_to_number("seven"))

    def test_other_exception(self):
        self.assertRaises(Exception, lambda: self.evaluate(tf.string_to_number("seven")))

    def test_pattern_dropped(self):
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "convert"):
            self.evaluate(tf.string_to_number("seven"))

    def test_except_widened(self):
        try:
            self.evaluate(tf.string_to_number("seven"))
        except tf.errors.InvalidArgumentError:
            self.assertEqual(1, 1)

    def test_failure_swallowed(self):
        self.assertEqual(3, self.evaluate(tf.constant(3)))

    def test_failure_would_be_swallowed(self):
        self.assertEqual(3, self.evaluate(tf.constant(3)))

    def test_loop_cut_short(self):
        for _ in range(4):
            self.assertEqual(1, self.evaluate(tf.constant(1)))

    def test_stateful_op_run_once(self):
        v = tf.Variable(0)
        bump = tf.assign_add(v, 1)
        with self.test_session() as sess:
            sess.run(v.initializer)
            for _ in range(4):
                sess.run(bump)

    def test_op_no_longer_run(self):
        with self.test_session() as sess:
            sess.run(tf.assert_positive(1))
            self.assertEqual(1, sess.run(tf.constant(1)))

    def test_assertion_op_dropped_eagerly(self):
        with self.test_session() as sess:
            sess.run(tf.assert_positive(1))
            self.assertEqual(1, sess.run(tf.constant(1)))

    def test_keep_prob_read_as_rate(self):
        got = self.evaluate(tf.nn.dropout(tf.ones([100]), 0.9))
        self.assertEqual((100,), got.shape)

    def test_one_element_of_many(self):
        got = self.evaluate(tf.ones([300, 1000]))
        self.assertEqual(2, got.ndim)

    def test_dtype_changed(self):
        self.assertAllEqual([2, 4], self.evaluate(tf.constant([2.0, 4.0])))

    def test_nan_appears(self):
        self.assertEqual(2, len(self.evaluate(tf.constant([1.0, 2.0]))))

    def test_text_changed(self):
        self.assertEqual(2, len(self.evaluate({"words": tf.constant(["a", "b"])})["words"]))

    def test_sparse_changed(self):
        self.assertEqual(1, len(self.evaluate(tf.SparseTensor([[0, 1]], [5], [2, 2])).values))

    def test_ragged_changed(self):
        self.assertEqual(3, len(self.evaluate(tf.ragged.constant([[1, 2], [3]])).values))

    def test_order_changed(self):
        for n in [1, 2, 3]:
            self.assertLess(self.evaluate(tf.constant(n)), 9)

    def test_seed_changed(self):
        tf.set_random_seed(1)
        self.assertEqual(4, len(self.evaluate(tf.random_uniform([4]))))

    def test_damage_beside_randomness(self):
        self.assertEqual(8, len(self.evaluate(tf.constant(list(os.urandom(8))))))
        self.assertLess(self.evaluate(tf.constant(1.0)), 9)

    def test_now_skipped(self):
        self.assertEqual(1, 1)

    def test_now_fails(self):
        self.assertEqual(1, 1)

    def test_no_longer_collected(self):
        self.assertEqual(1, 1)
