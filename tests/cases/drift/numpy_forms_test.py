"""Further forms of what NumPy 2 computes differently or refuses."""
import math

import numpy as np
import tensorflow as tf

import pixels


class PromotionTest(tf.test.TestCase):

  def testInLibrary(self):
    labels = self.evaluate(tf.constant([200, 3], tf.uint8))
    self.assertAllEqual([60001, 901], pixels.pair_ids(labels, 1, 300))
    self.assertEqual(210 + 50, pixels.brightest(labels + 50))
    self.assertEqual(500, 2 * pixels.LEVELS[0])

  def testAccumulated(self):
    total = 0
    for level in self.evaluate(tf.cast([200, 100, 50], tf.uint8)):
      total += level
    self.assertEqual(350, total)

  def testUnpacked(self):
    with self.cached_session() as sess:
      count, level = sess.run([tf.size(tf.zeros([300, 300])), tf.constant(-100, tf.int8)])
    self.assertEqual(9 * 10**9, count * 100000)
    self.assertEqual(-200, level - 100)

  def testUnsignedSum(self):
    self.assertEqual(-740, np.array([250, 10], np.uint8).sum() - 1000)

  def testArrayKeepsItsFloats(self):
    weights = np.ones((2, 2)).astype(np.float32) / np.sqrt(4)
    self.assertAllClose([[1, 1]], self.evaluate(tf.matmul(tf.ones([1, 2]), weights)))
    self.assertEqual(np.float32, weights.dtype)

  def testScalarIsWidened(self):
    loss = self.evaluate(tf.reduce_mean([1., 1.]))
    self.assertGreater(loss + 1e-10, 1)
    self.assertEqual(np.float64, (loss * 2).dtype)
    self.assertEqual(120000, np.float16(60000) * 2)

  def testClippedToTheBound(self):
    self.assertTrue(self.evaluate(tf.minimum(5., 0.3)) > 0.3)

  def testWrapsIntoDtype(self):
    self.assertAllEqual([44, 255], np.array([300, -1], dtype=np.uint8))

  def testIgnoredLabel(self):
    labels = np.array([0, 7], np.uint8)
    self.assertAllEqual([-1, 7], np.where(labels > 0, labels, -1))
    labels[0] = -1
    labels[labels == 7] = 300
    self.assertAllEqual([255, 44], labels)


class ListsTest(tf.test.TestCase):

  def testExamplesWithLabels(self):
    pairs = pixels.as_batch(list(zip(np.ones((2, 3)), [0, 1])))
    self.assertEqual((2, 2), pairs.shape)

  def testRaggedInLibrary(self):
    self.assertEqual((2,), pixels.as_batch([[1, 2], [3]]).shape)

  def testRaggedWords(self):
    rows = []
    for line in ["a b", "c"]:
      rows.append([len(word) for word in line.split()])
    self.assertEqual([1], np.array(rows)[1])

  def testSequenceForEachAxis(self):
    rows, columns = [0, 1], np.array([1, 0])
    self.assertAllEqual([1, 2], np.arange(4).reshape(2, 2)[[rows, columns]])

  def testSlicesInLoop(self):
    index = []
    for size in (1, 2):
      index.append(slice(size))
    self.assertAllEqual([[0, 1]], np.arange(6).reshape(2, 3)[index])


class OneElementTest(tf.test.TestCase):

  def testFetched(self):
    weight = tf.Variable(tf.ones([1]))
    with self.cached_session() as sess:
      sess.run(weight.initializer)
      self.assertEqual(1., float(sess.run(weight)))
      self.assertEqual("4.0", "%.1f" % sess.run(tf.matmul([[2.]], [[2.]])))
      self.assertEqual(1., math.sqrt(weight.eval()))

  def testStoredAndFound(self):
    scores = np.zeros(2)
    for step in range(2):
      scores[step] = self.evaluate(tf.fill([1], step))
    self.assertEqual(1, int(np.where(scores > 0)[0]))
    self.assertEqual(0, int(np.random.choice(1, 1)))
    self.assertEqual(2, float(np.dot(np.ones((1, 2)), np.ones((2, 1)))))

  def testUnevenBins(self):
    heights, _ = np.histogram([0.5, 1.5, 2.5, 3.5], bins=[0, 1, 4], normed=True)
    self.assertAllClose([0.1, 0.3], heights)
