"""Each test is rewritten in another shape in the new tree, and means the same."""
import os
import tempfile

import numpy as np
import tensorflow as tf
from absl.testing import parameterized


class Faithful(tf.test.TestCase, parameterized.TestCase):

    def test_initializer_gone(self):
        v = tf.Variable([1.0, 2.0])
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            self.assertAllEqual([3.0, 6.0], sess.run(v * 3.0))

    def test_feed_becomes_argument(self):
        x = tf.placeholder(tf.int32, [])
        total = tf.reduce_sum(tf.range(x + 1))
        with self.test_session() as sess:
            for n, expected in [(1, 1), (3, 6)]:
                self.assertEqual(expected, sess.run(total, {x: n}))

    def test_fetches_merged(self):
        x = tf.constant([4, 1, 7])
        with self.test_session():
            high = tf.reduce_max(x).eval()
            low = tf.reduce_min(x).eval()
            again = tf.reduce_min(x).eval()
        self.assertEqual((1, 7), (low, high))
        self.assertEqual(1, again)

    def test_rounding_noise(self):
        with self.test_session():
            got = (tf.constant([0.1, 0.7, 1.3]) * 3.0 / 7.0).eval()
        self.assertNear(float(got.astype(np.float64).sum()), 0.9, 1e-5)

    def test_fetch_moves_into_assertion(self):
        with self.test_session() as sess:
            self.assertAllClose([2.0], sess.run(tf.sqrt([4.0])))

    def test_discarded_updates(self):
        v = tf.Variable(0)
        bump = tf.assign_add(v, 2)
        with self.test_session() as sess:
            sess.run(v.initializer)
            for _ in range(3):
                sess.run(bump)
            self.assertEqual(6, v.eval())

    def test_iterator(self):
        item = tf.data.Dataset.range(2).make_one_shot_iterator().get_next()
        with self.test_session() as sess:
            self.assertEqual([0, 1], [sess.run(item), sess.run(item)])
            with self.assertRaises(tf.errors.OutOfRangeError):
                sess.run(item)

    def test_loop_until_exhausted(self):
        item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
        total = 0
        with self.test_session() as sess:
            try:
                while True:
                    total += sess.run(item)
            except tf.errors.OutOfRangeError:
                pass
        self.assertEqual(3, total)

    def test_other_spellings(self):
        got = self.evaluate(tf.constant([1.0, 2.0]))
        np.testing.assert_allclose(got, [1.0, 2.0], rtol=1e-5, atol=1e-8)
        self.assertTrue(np.allclose(got * 2, [2.0, 4.0]))
        assert len(got) == 2
        self.assertTrue(got.ndim == 1)
        self.assertTrue(any([name == "map" for name in ["Const", "Enter", "map"]]))
        self.assertGreater(got[1], got[0])

    def test_stricter(self):
        with self.assertRaisesOpError("not a number|convert"):
            self.evaluate(tf.string_to_number("seven"))
        self.assertAllClose([1.0], self.evaluate(tf.ones([1])), atol=1e-2)

    def test_every_kind_of_value(self):
        sparse = tf.SparseTensor([[0, 1]], [5], [2, 2])
        got = self.evaluate({
            "nan": tf.constant([np.nan, np.inf]),
            "text": (tf.constant(["caf\xe9", ""]), tf.constant(b"\xff")),
            "half": tf.cast([1.5], tf.bfloat16),
            "complex": tf.complex(1.0, 2.0),
            "empty": tf.zeros([0, 3]),
        })
        self.assertEqual(5, len(got))
        self.assertEqual([5], self.evaluate(sparse).values.tolist())
        self.assertEqual([[0, 1], [0]], self.evaluate(tf.ragged.range([2, 1])).to_list())

    def test_nothing_is_collected(self):
        tf.Variable(1.0, trainable=False)
        self.assertEqual([], tf.trainable_variables())

    def test_shapes_and_dtypes(self):
        x = tf.zeros([2, 3])
        self.assertEqual(x.shape, [2, 3])
        self.assertEqual(3, x.shape[1].value)
        self.assertEqual(tf.float32, x.dtype)

    def test_unseeded_draws_in_a_graph(self):
        noise = tf.random_normal([5]) + tf.random_uniform([5])
        self.assertEqual((5,), self.evaluate(noise).shape)

    def test_unseeded_draws_made_eager(self):
        noise = tf.random_normal([5]) + tf.random_uniform([5])
        self.assertEqual((5,), self.evaluate(noise).shape)

    def test_draws_with_no_seed_at_all(self):
        with tf.Graph().as_default(), tf.Session() as sess:
            self.assertEqual((5,), sess.run(tf.random_normal([5])).shape)

    def test_temporary_path(self):
        path = os.path.join(tempfile.mkdtemp(), "out")
        self.assertEqual(path.encode(), self.evaluate(tf.constant(path)))

    def test_assertion_op_made_eager(self):
        with self.test_session() as sess:
            sess.run(tf.assert_equal(tf.constant(2) * 4, 8))

    def test_error_bound(self):
        self.assertLess(abs(self.evaluate(tf.constant(1.000002)) - 1), 1e-3)

    @parameterized.parameters("int32", "int64")
    def test_cases_in_another_order(self, dtype):
        self.assertEqual(dtype, self.evaluate(tf.ones([], dtype)).dtype.name)


class Unsteady(tf.test.TestCase):

    def test_true_randomness(self):
        value = self.evaluate(tf.constant(list(os.urandom(8))))
        self.assertEqual(8, len(value))

    def test_draws_that_cannot_be_shared(self):
        noise = tf.random_uniform([4])
        with self.test_session() as sess:
            self.assertEqual(sess.run(noise).shape, sess.run(noise).shape)

    def test_nothing_recorded(self):
        tf.constant(1)

    def test_value_never_read(self):
        self.assertEqual((3,), self.evaluate(tf.ones([3])).shape)

    def test_skipped_on_both(self):
        self.skipTest("needs a TPU")

    def test_broken_original(self):
        self.assertEqual(1, 2)


def test_rows():
    return [1, 2]
