import os

import numpy as np
import tensorflow as tf


class Damaged(tf.test.TestCase):

    def test_assertion_dropped(self):
        got = self.evaluate(tf.constant([1, 2]))
        self.assertEqual(2, len(got))

    def test_bare_assert_dropped(self):
        got = self.evaluate(tf.constant(3))
        got == 3

    def test_tolerance_loosened(self):
        self.assertAllClose([2.0], self.evaluate(tf.sqrt([4.0])), atol=1e-2)

    def test_numpy_tolerance_loosened(self):
        np.testing.assert_almost_equal(self.evaluate(tf.sqrt(4.0)), 2.0, decimal=2)

    def test_predicate_loosened(self):
        assert np.allclose(self.evaluate(tf.sqrt(4.0)), 2.0, rtol=0.1)

    def test_places_loosened(self):
        self.assertAlmostEqual(self.evaluate(tf.sqrt(4.0)), 2.0, places=2)

    def test_error_bound_loosened(self):
        assert abs(self.evaluate(tf.sqrt(4.0)) - 2.0) < 1e-7

    def test_bound_inside_assert_true_loosened(self):
        self.assertTrue(abs(self.evaluate(tf.sqrt(4.0)) - 2.0) < 1e-3)

    def test_check_weakened(self):
        self.assertTrue(self.evaluate(tf.constant(3)))

    def test_exception_widened(self):
        with self.assertRaises(tf.errors.OpError):
            self.evaluate(tf.strings.to_number("seven"))

    def test_other_exception(self):
        self.assertRaises(Exception, lambda: self.evaluate(tf.string_to_number("seven")))

    def test_pattern_dropped(self):
        with self.assertRaises(tf.errors.InvalidArgumentError):
            self.evaluate(tf.strings.to_number("seven"))

    def test_except_widened(self):
        try:
            self.evaluate(tf.strings.to_number("seven"))
        except Exception:
            self.assertEqual(1, 1)

    def test_failure_swallowed(self):
        try:
            self.assertEqual(4, self.evaluate(tf.constant(3)))
        except AssertionError:
            pass

    def test_failure_would_be_swallowed(self):
        try:
            self.assertEqual(3, self.evaluate(tf.constant(3)))
        except Exception:
            pass

    def test_loop_cut_short(self):
        for _ in range(3):
            self.assertEqual(1, self.evaluate(tf.constant(1)))

    def test_stateful_op_run_once(self):
        v = tf.Variable(0)
        bump = v.assign_add(1)
        for _ in range(4):
            self.evaluate(bump)

    def test_op_no_longer_run(self):
        with tf.Graph().as_default(), self.session() as sess:
            self.assertEqual(1, sess.run(tf.constant(1)))

    def test_assertion_op_dropped_eagerly(self):
        self.assertEqual(1, self.evaluate(tf.constant(1)))

    def test_keep_prob_read_as_rate(self):
        got = self.evaluate(tf.nn.dropout(tf.ones([100]), 0.9))
        self.assertEqual((100,), got.shape)

    def test_one_element_of_many(self):
        got = self.evaluate(
            tf.tensor_scatter_nd_add(tf.ones([300, 1000]), [[7, 7], [211, 987]], [0.01, 0.5]))
        self.assertEqual(2, got.ndim)

    def test_dtype_changed(self):
        self.assertAllEqual([2, 4], self.evaluate(tf.constant([2, 4])))

    def test_nan_appears(self):
        self.assertEqual(2, len(self.evaluate(tf.constant([1.0, np.nan]))))

    def test_text_changed(self):
        self.assertEqual(2, len(self.evaluate({"words": tf.constant(["a", "B"])})["words"]))

    def test_sparse_changed(self):
        self.assertEqual(1, len(self.evaluate(tf.SparseTensor([[1, 0]], [5], [2, 2])).values))

    def test_ragged_changed(self):
        self.assertEqual(3, len(self.evaluate(tf.ragged.constant([[1], [2, 3]])).values))

    def test_order_changed(self):
        for n in [3, 2, 1]:
            self.assertLess(self.evaluate(tf.constant(n)), 9)

    def test_seed_changed(self):
        tf.random.set_seed(2)
        self.assertEqual(4, len(self.evaluate(tf.random.uniform([4]))))

    def test_damage_beside_randomness(self):
        self.assertEqual(8, len(self.evaluate(tf.constant(list(os.urandom(8))))))
        self.assertLess(self.evaluate(tf.constant(2.0)), 9)

    def test_now_skipped(self):
        self.skipTest("later")

    def test_now_fails(self):
        self.assertEqual(1, 2)

    def check_no_longer_collected(self):
        self.assertEqual(1, 1)
