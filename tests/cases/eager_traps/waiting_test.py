"""Each passes in a graph, and breaks or checks less eagerly. None has a rule against it."""
import collections
import io
import threading
import warnings
from unittest import mock

import numpy as np
import tensorflow as tf

import waiting_lib

SCALES = []
SCALES.append(np.float64(0.1))
COUNTS = collections.Counter()


def counted(x):
  COUNTS["calls"] += 1
  return x * 2


def noisy(x):
  return x + np.random.rand()


def unused(x):
  tf.gather(x, 9)
  return x


def remembering(x, seen=[]):
  seen += [0]
  return x * float(len(seen))


class Ticking(object):

  def __init__(self):
    self.now = 0.0

  @property
  def next(self):
    self.now += 1.0
    return self.now


class PythonTest(tf.test.TestCase):
  """Python that a graph ran once."""

  def testMockCalledOnce(self):
    layer = mock.Mock(side_effect=lambda x: x * 2)
    x = tf.placeholder(tf.float32)
    y = layer(x) + 1
    with self.test_session() as sess:
      self.assertEqual(3, sess.run(y, {x: 1}))
      self.assertEqual(5, sess.run(y, {x: 2}))
    self.assertEqual(1, layer.call_count)

  def testArrayChangedThroughAView(self):
    weights = np.ones(4, np.float32)
    half = weights[:2]
    x = tf.placeholder(tf.float32)
    y = tf.reduce_sum(x * weights)
    half[:] = 0
    with self.test_session() as sess:
      self.assertEqual(4, sess.run(y, {x: 1}))
      self.assertEqual(8, sess.run(y, {x: 2}))

  def testArrayChangedByOut(self):
    weights = np.full(2, 2.0, np.float32)
    x = tf.placeholder(tf.float32)
    y = tf.reduce_sum(x * weights)
    squares = np.square(weights, weights)
    with self.test_session() as sess:
      self.assertEqual(4, sess.run(y, {x: 1}))
      self.assertEqual(squares.sum(), sess.run(y, {x: 2}))

  def testListGrowsThroughAnAlias(self):
    weights = [1.0]
    same = weights
    x = tf.placeholder(tf.float32)
    y = tf.reduce_sum(x * weights)
    same += [5.0]
    with self.test_session() as sess:
      self.assertEqual(1, sess.run(y, {x: 1}))
      self.assertEqual(2, sess.run(y, {x: 2}))

  def testPropertyCounts(self):
    clock = Ticking()
    x = tf.placeholder(tf.float32)
    y = x * clock.next
    with self.test_session() as sess:
      self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))

  def testMutableDefault(self):
    x = tf.placeholder(tf.float32)
    y = remembering(x)
    with self.test_session() as sess:
      self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))

  def testCounterOfTheModule(self):
    COUNTS.clear()
    x = tf.placeholder(tf.float32)
    y = counted(x)
    with self.test_session() as sess:
      self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))
    self.assertEqual(1, COUNTS["calls"])

  def testDrawOfNumpyInAHelper(self):
    x = tf.placeholder(tf.float32)
    y = noisy(x)
    with self.test_session() as sess:
      self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))

  def testClosureSeesALaterValue(self):
    scale = 2.0

    def scaled(x):
      return x * scale

    x = tf.placeholder(tf.float32)
    y = scaled(x)
    scale = 3.0
    with self.test_session() as sess:
      self.assertEqual(2, sess.run(y, {x: 1}))
      self.assertEqual(4, sess.run(y, {x: 2}))

  def testPatchEndsBeforeTheRun(self):
    x = tf.placeholder(tf.float32)
    with mock.patch.object(np, "sqrt", lambda value: 7.0):
      y = x * np.sqrt(4.0)
    with self.test_session() as sess:
      self.assertEqual(7, sess.run(y, {x: 1}))
      self.assertEqual(14, sess.run(y, {x: 2}))

  def testStreamIsReadOnce(self):
    text = io.StringIO("3\n4\n")
    x = tf.placeholder(tf.float32)
    y = x * float(text.readline())
    with self.test_session() as sess:
      self.assertEqual(3, sess.run(y, {x: 1}))
      self.assertEqual(6, sess.run(y, {x: 2}))

  def testWarningWhileBuilding(self):
    x = tf.placeholder(tf.float32)
    with warnings.catch_warnings(record=True) as caught:
      warnings.simplefilter("always")
      y = x + float(np.log(0.0) < 0)
      with self.test_session() as sess:
        self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))
    self.assertEqual(1, sum("divide by zero" in str(each.message) for each in caught))


class UnrunTest(tf.test.TestCase):
  """Ops that a graph never ran."""

  def testOnlyTheShapeOfAFailingOp(self):
    self.assertAllEqual([1], self.evaluate(tf.shape(tf.gather([1, 2], [7]))))

  def testFailingOpInAHelper(self):
    self.assertAllEqual([1], self.evaluate(unused(tf.constant([1]))))

  def testOneOfAList(self):
    both = [tf.constant(1), tf.gather([1, 2], 7)]
    self.assertEqual(1, self.evaluate(both[0]))

  def testOnlyTheLastRoundRuns(self):
    for index in [7, 1]:
      picked = tf.gather([1, 2], index)
    self.assertEqual(2, self.evaluate(picked))

  def testRunInAnEmptyLoop(self):
    bad = tf.gather([1, 2], 7)
    for _ in range(len([])):
      self.evaluate(bad)
    self.assertAllEqual(1, tf.constant(1))

  def testGradientSkipsAFailingOp(self):
    x = tf.constant(1.0)
    y = x + tf.gather([1.0], 7)
    self.assertEqual(1, self.evaluate(tf.gradients(y, x)[0]))

  def testFeedCutsOffAFailingOp(self):
    bad = tf.gather([1, 2], 7)
    with self.test_session() as sess:
      self.assertEqual(4, sess.run(bad + 1, {bad: 3}))


class ValuesTest(tf.test.TestCase):
  """Values of another form."""

  def testMapOverNoRows(self):
    doubled = tf.map_fn(lambda row: row * 2, tf.zeros([0, 3]))
    with self.test_session() as sess:
      self.assertEqual((0, 3), sess.run(doubled).shape)

  def testListOfNumpyScalars(self):
    # A graph made float32 of this list.
    roots = tf.sqrt([np.sqrt(2.0), np.sqrt(3.0)])
    self.assertEqual(2, self.evaluate(tf.add(roots, tf.ones([2]))).size)

  def testListOfTheModuleIsFilledLater(self):
    self.assertEqual(1, self.evaluate(tf.add(SCALES, tf.ones([1]))).size)

  def testFloatsOfALoopFedToIntegers(self):
    n = tf.placeholder(tf.int32)
    with self.test_session() as sess:
      for value in [1.0, 2.0]:
        self.assertEqual(value + 1, sess.run(n + 1, {n: value}))

  def testTextFedToAFloat(self):
    x = tf.placeholder(tf.float32)
    with self.test_session() as sess:
      self.assertEqual(3, sess.run(x * 2, {x: "1.5"}))

  def testFetchByName(self):
    one = tf.constant(1, name="one")
    self.assertEqual({"a": 1, "b": 1}, self.evaluate({"a": one, "b": "one:0"}))

  def testScanOfNothing(self):
    sums = tf.scan(lambda total, row: total + row, tf.zeros([0, 2]), tf.zeros([2]))
    self.assertEqual((0, 2), self.evaluate(sums).shape)


class StateTest(tf.test.TestCase):
  """State that lived in a session."""

  def testEvaluateHasASessionOfItsOwn(self):
    item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
    with tf.Session() as sess:
      self.assertEqual(0, sess.run(item))
    self.assertEqual(0, self.evaluate(item))

  def testOuterSessionInsideAnother(self):
    item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
    with tf.Session() as outer:
      with tf.Session() as inner:
        self.assertEqual(0, inner.run(item))
        self.assertEqual(0, outer.run(item))

  def testInitializerResetsInALoop(self):
    count = tf.Variable(0)
    with self.test_session() as sess:
      for _ in range(2):
        sess.run(count.initializer)
        self.assertEqual(1, sess.run(tf.assign_add(count, 1)))

  def testRunInAThread(self):
    item = tf.data.Dataset.range(3).make_one_shot_iterator().get_next()
    with self.test_session() as sess:
      thread = threading.Thread(target=sess.run, args=[item])
      thread.start()
      thread.join()
      self.assertEqual(1, sess.run(item))

  def testFeedOfTheWrongShape(self):
    x = tf.placeholder(tf.float32, [2])
    with self.test_session() as sess:
      with self.assertRaises(ValueError):
        sess.run(x * 2, {x: [1, 2, 3]})


class WeakerTest(tf.test.TestCase):
  """These would stay green, and miss a fault that they catch now."""

  def testLibraryGetsATensor(self):
    self.assertAllEqual(5, waiting_lib.cap(tf.constant(7), 5))

  def testLibraryMakesATensor(self):
    self.assertAllEqual([1, 1], self.evaluate(waiting_lib.ones(2)))

  def testStaticShape(self):
    rows = tf.reshape(tf.range(4), [-1, 2])
    self.assertAllEqual([[0, 1], [2, 3]], rows)
    self.assertEqual([2, 2], rows.shape.as_list())

  def testShapeEqual(self):
    rows = tf.reshape(tf.range(4), [-1, 2])
    self.assertShapeEqual(self.evaluate(rows), rows)

  def testTwoSeedsDiffer(self):
    self.assertNotAllClose(tf.random_normal([4], seed=1), tf.random_normal([4], seed=2))


class PatchedTest(tf.test.TestCase):

  def setUp(self):
    super(PatchedTest, self).setUp()
    patch = mock.patch.object(np, "sqrt", side_effect=[2.0, 3.0, 4.0])
    patch.start()
    self.addCleanup(patch.stop)

  def testPatchInSetUp(self):
    x = tf.placeholder(tf.float32)
    y = x * np.sqrt(4.0)
    with self.test_session() as sess:
      self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))


class DecoratedTest(tf.test.TestCase):

  @mock.patch.object(np, "sqrt", mock.Mock(side_effect=[2.0, 3.0, 4.0]))
  def testPatchAsADecorator(self):
    x = tf.placeholder(tf.float32)
    y = x * np.sqrt(4.0)
    with self.test_session() as sess:
      self.assertEqual(sess.run(y, {x: 1}), sess.run(y, {x: 1}))
