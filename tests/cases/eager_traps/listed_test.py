"""The less common forms on the list. Each becomes eager with no run behind it."""
import unittest

import numpy as np
import tensorflow as tf

GRID = np.arange(6.0).reshape(2, 3)


def shifted(x, by=1):
  return x + by


class ListedTest(tf.test.TestCase):

  def setUp(self):
    super(ListedTest, self).setUp()
    self.sizes = [1, 2]

  def _check(self, want, x):
    with self.test_session(use_gpu=True) as sess:
      self.assertAllClose(want, sess.run(x))

  def _value(self, x):
    with self.test_session():
      return x.eval()

  def testHelpersThatRun(self):
    self._check(GRID.T, tf.transpose(GRID))
    self.assertEqual(3, self._value(tf.reduce_sum(self.sizes)))

  @unittest.skipIf(False, "never")
  def testDrawsOfNumpy(self):
    np.random.seed(1)
    data = np.random.rand(2, 3).astype(np.float32)
    x = tf.placeholder(tf.float32, [None, 3])
    with self.test_session() as sess:
      np.testing.assert_allclose(data[1] + 1, sess.run(shifted(x)[1], {x: data}), rtol=1e-6)

  def testPartsOfAFetch(self):
    low, high = tf.split(tf.constant([1, 2, 3, -4], shape=[2, 2]), 2)
    with tf.Graph().as_default(), tf.Session() as sess:
      self.assertEqual(2, sess.run(tf.size(GRID[0, :2].tolist())))
    with self.test_session() as sess:
      got = sess.run({"low": low, "high": -high})
    assert got["low"].shape == (1, 2) and 0 < got["high"].max() < np.inf

  def testLoops(self):
    for number, size in enumerate([n + 1 for n in range(2)]):
      with self.test_session():
        self.assertEqual(number + 1, tf.reduce_sum(tf.ones([size])).eval())

  def testUpdates(self):
    total = tf.Variable(1.0, name="total")
    doubled = total * 2
    step = total.assign_add(doubled)
    with self.test_session() as sess:
      sess.run(total.initializer)
      for want in (3, 9):
        self.assertEqual(want, sess.run(step))
      self.assertAllClose(18, doubled)

  def testNamedMapAndRestart(self):
    def both(n, m):
      return n * m, n

    pairs = tf.data.Dataset.from_tensor_slices(([1, 2], [3, 4])).map(both).repeat(2).skip(1)
    iterator = pairs.make_initializable_iterator()
    product, first = iterator.get_next()
    with self.test_session() as sess:
      for _ in range(2):
        sess.run(iterator.initializer)
        self.assertEqual([8, 2], sess.run([product, first]))
        self.assertEqual(3, sess.run(product))

  def testGradientOfTwo(self):
    x = tf.constant([1.0, 2.0])
    w = tf.constant(3.0)
    y = tf.reduce_sum(tf.square(x) * w)
    dx, dw = tf.gradients(y, [x, w])
    with self.test_session() as sess:
      self.assertAllEqual([6, 12], sess.run(dx))
      self.assertEqual(5, sess.run(dw))
