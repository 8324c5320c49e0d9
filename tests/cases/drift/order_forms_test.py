"""The orders that 1.15 gives to a seeded shuffle, and the device of a test's session."""
import tensorflow as tf


class OrderTest(tf.test.TestCase):

  def first(self, dataset, count):
    with self.cached_session() as sess:
      return sess.run(dataset.batch(count).make_one_shot_iterator().get_next())

  def setUp(self):
    super().setUp()
    tf.get_default_graph().seed = None

  def testSmallBuffer(self):
    dataset = tf.data.Dataset.range(7).shuffle(3, seed=3)
    self.assertAllEqual([2, 0, 3, 5, 6, 1, 4, 1, 2, 4, 3], self.first(dataset.repeat(), 11))

  def testFusedByHand(self):
    dataset = tf.data.Dataset.range(7).map(lambda n: {"n": n})
    dataset = dataset.apply(tf.data.experimental.shuffle_and_repeat(7, 2, seed=3))
    self.assertAllEqual([1, 2, 0, 3, 6, 5, 4, 0, 2], self.first(dataset, 9)["n"])

  def testOneEpochIsNotFused(self):
    dataset = tf.data.Dataset.range(7).shuffle(7, seed=3).repeat(1)
    self.assertAllEqual([5, 1, 4, 3, 0, 2, 6], self.first(dataset, 7))


class EpochsTest(tf.test.TestCase):

  def testReadInOneRun(self):
    dataset = tf.data.Dataset.range(7).shuffle(7, seed=3).repeat(2).batch(9)
    element = dataset.make_one_shot_iterator().get_next()
    with self.cached_session() as sess:
      self.assertAllEqual([1, 2, 0, 3, 6, 5, 4, 0, 2], sess.run(element))


class StreamTest(tf.test.TestCase):

  def testCardinalityIsKnown(self):
    dataset = tf.data.Dataset.range(7).map(tf.negative).shuffle(3, seed=3).repeat(2)
    self.assertEqual(14, self.evaluate(tf.data.experimental.cardinality(dataset)))

  def testOneShotIteratorCopiesTheDataOnce(self):
    dataset = tf.data.Dataset.from_tensor_slices([b"x" * 10**6])
    dataset.shuffle(3, seed=3).repeat().make_one_shot_iterator()
    self.assertLess(tf.get_default_graph().as_graph_def().ByteSize(), 2.5 * 10**6)


class PlacementTest(tf.test.TestCase):

  def testOpsAreOnTheCpu(self):
    with self.test_session():
      self.assertEqual("/device:CPU:0", tf.constant(1).op.device)

  def testIndexOutOfRange(self):
    with self.test_session():
      with self.assertRaises(tf.errors.InvalidArgumentError):
        tf.gather([1., 2.], [7]).eval()
