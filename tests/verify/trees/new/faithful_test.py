import os
import tempfile

import numpy as np
import tensorflow as tf
from absl.testing import parameterized


class Faithful(tf.test.TestCase, parameterized.TestCase):

    def test_initializer_gone(self):
        v = tf.Variable([1.0, 2.0])
        self.assertAllEqual([3.0, 6.0], self.evaluate(v * 3.0))

    def test_feed_becomes_argument(self):
        @tf.function
        def total(x):
            return tf.reduce_sum(tf.range(x + 1))

        for n, expected in [(1, 1), (3, 6)]:
            self.assertEqual(expected, total(tf.constant(n)).numpy())

    def test_fetches_merged(self):
        x = tf.constant([4, 1, 7])
        low, high = self.evaluate([tf.reduce_min(x), tf.reduce_max(x)])
        self.assertEqual((1, 7), (low, high))
        self.assertEqual(1, low)

    def test_rounding_noise(self):
        got = (tf.constant([0.1, 0.7, 1.3]) * (3.0000005 / 7.0)).numpy()
        self.assertNear(float(got.astype(np.float64).sum()), 0.9, 1e-5)

    def test_fetch_moves_into_assertion(self):
        self.assertAllClose(tf.sqrt([4.0]), [2.0])

    def test_discarded_updates(self):
        v = tf.Variable(0)
        for _ in range(3):
            v.assign_add(2)
        self.assertEqual(6, v.numpy())

    def test_iterator(self):
        items = iter(tf.data.Dataset.range(2))
        self.assertEqual([0, 1], [self.evaluate(next(items)), self.evaluate(next(items))])
        with self.assertRaises(StopIteration):
            next(items)

    def test_loop_until_exhausted(self):
        total = 0
        for item in tf.data.Dataset.range(3):
            total += item
        self.assertEqual(3, total)

    def test_other_spellings(self):
        got = tf.constant([1.0, 2.0]).numpy()
        self.assertAllClose(got, [1.0, 2.0], rtol=1e-5, atol=1e-8)
        assert np.allclose(got * 2, [2.0, 4.0])
        self.assertLen(got, 2)
        self.assertEqual(1, got.ndim)
        self.assertTrue(any([name == "map" for name in ["Const", "map"]]))
        assert got[0] < got[1]

    def test_stricter(self):
        with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "not a number|convert"):
            tf.strings.to_number("seven")
        self.assertAllEqual([1.0], tf.ones([1]))
        self.assertEqual(2, 1 + 1)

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
        self.assertEqual([], tf.compat.v1.trainable_variables())

    def test_shapes_and_dtypes(self):
        x = tf.zeros([2, 3])
        self.assertEqual(x.shape, [2, 3])
        self.assertEqual(3, x.shape[1])
        self.assertEqual(tf.float32, x.dtype)

    def test_unseeded_draws_in_a_graph(self):
        with tf.compat.v1.get_default_graph().as_default():
            tf.compat.v1.set_random_seed(87654321)
            noise = tf.random.normal([5]) + tf.random.uniform([5])
            self.assertEqual((5,), self.evaluate(noise).shape)

    def test_unseeded_draws_made_eager(self):
        noise = tf.random.normal([5]) + tf.random.uniform([5])
        self.assertEqual((5,), self.evaluate(noise).shape)

    def test_draws_with_no_seed_at_all(self):
        self.assertEqual((5,), (tf.random.normal([5]) + 0.0).numpy().shape)

    def test_temporary_path(self):
        path = os.path.join(tempfile.mkdtemp(), "out")
        self.assertEqual(path.encode(), self.evaluate(tf.constant(path)))

    def test_assertion_op_made_eager(self):
        tf.debugging.assert_equal(tf.constant(2) * 4, 8)

    def test_error_bound(self):
        self.assertLess(abs(self.evaluate(tf.constant(1.000007)) - 1), 1e-3)

    @parameterized.parameters("int64", "int32")
    def test_cases_in_another_order(self, dtype):
        self.assertEqual(dtype, self.evaluate(tf.ones([], dtype)).dtype.name)


class Unsteady(tf.test.TestCase):

    def test_true_randomness(self):
        value = self.evaluate(tf.constant(list(os.urandom(8))))
        self.assertEqual(8, len(value))

    def test_draws_that_cannot_be_shared(self):
        self.assertEqual(tf.random.uniform([4]).numpy().shape, tf.random.uniform([4]).numpy().shape)

    def test_nothing_recorded(self):
        tf.constant(1)

    def test_value_never_read(self):
        shape = tf.zeros([3]).shape
        self.assertEqual((3,), shape)

    def test_skipped_on_both(self):
        self.skipTest("needs a TPU")

    def test_broken_original(self):
        self.assertEqual(1, 2)
