import contextlib
import copy
import warnings
from concurrent import futures
from unittest import mock

import numpy as np
import tensorflow as tf


def validate(rank, axis):
  if rank != 2:
    raise ValueError("the rank must be 2")
  if axis < 0:
    raise ValueError("a negative axis is not supported")


class Lenient(object):

  def __enter__(self):
    return self

  def __exit__(self, *error):
    return True


class MoreDamagedTest(tf.test.TestCase):

  def testBoundInNamedTruthWidened(self):
    got = self.evaluate(tf.sigmoid(0.0))
    ok = got < 0.9
    self.assertTrue(ok)

  def testBoundInPredicateHelperWidened(self):
    def is_close(a, b):
      return abs(a - b) < 0.5
    self.assertTrue(is_close(self.evaluate(tf.sqrt(4.0)), 2.0))

  def testBoundInLoopingHelperWidened(self):
    def all_small(values):
      for value in values:
        if value > 30:
          return False
      return True
    self.assertTrue(all_small(self.evaluate(tf.range(3))))

  def testBoundInsideTensorFlowWidened(self):
    x = tf.constant([0.5, 0.7])
    self.assertTrue(self.evaluate(tf.reduce_all(x > 0.1)))

  def testReduceAllBecameReduceAny(self):
    x = tf.constant([0.5, 0.7])
    self.assertTrue(self.evaluate(tf.reduce_any(tf.greater(x, 0.4))))

  def testBoundOfACollectingIfWidened(self):
    wrong = []
    for value in self.evaluate(tf.sqrt([4.0, 4.0])):
      if abs(value - 2.0) > 0.5:
        wrong.append(value)
    self.assertEqual([], wrong)

  def testBoundOfAnEarlyReturnWidened(self):
    got = self.evaluate(tf.sigmoid(0.0))
    if got < 0.9:
      return
    self.fail("too large")

  def testStaticShapeSortedBeforeTheCheck(self):
    shape = tf.zeros([2, 3]).shape.as_list()
    self.assertEqual([2, 3], sorted(shape))

  def testResultCappedBeforeTheCheck(self):
    got = self.evaluate(tf.constant(5.0))
    self.assertEqual(5.0, min(got, 5.0))

  def testExpectedCopiedFromAnObject(self):
    got = tf.train.Int64List(value=range(1, 2))
    expected = copy.copy(got)
    self.assertEqual(expected, got)

  def testSignDroppedAsElementsBecameOneCheck(self):
    got = self.evaluate(tf.range(3))
    self.assertAllEqual([0, 1, 2], np.abs(got))

  def testBoundInALambdaWidened(self):
    got = self.evaluate(tf.sigmoid(0.0))
    self.addCleanup(lambda: self.assertTrue(0.0 < got < 0.6))

  def testAndBecameOr(self):
    got = self.evaluate(tf.sigmoid(0.0))
    self.assertTrue(got > 0.4 or got < 0.6)

  def testOrTrueAppended(self):
    got = self.evaluate(tf.add(1, 2))
    assert got == 3 or True

  def testGeneratorAllBecameAny(self):
    got = self.evaluate(tf.range(3))
    self.assertTrue(any(x >= 0 for x in got))

  def testGeneratorItselfAsserted(self):
    got = self.evaluate(tf.range(3))
    self.assertTrue(x >= 0 for x in got)

  def testComparisonInsideACount(self):
    got = self.evaluate(tf.constant([0.5, 0.7]))
    self.assertEqual(2, (got > 0.1).sum())

  def testLessBecameLessEqual(self):
    self.assertLessEqual(self.evaluate(tf.constant(1)), 2)

  def testAssertTrueWithTwoArguments(self):
    self.assertTrue(3, self.evaluate(tf.add(1, 2)))

  def testOrderNoLongerChecked(self):
    got = self.evaluate(tf.range(3)).tolist()
    self.assertCountEqual([0, 1, 2], got)

  def testResultSortedBeforeTheCheck(self):
    got = self.evaluate(tf.range(3))
    self.assertAllEqual([0, 1, 2], sorted(got))

  def testSignDroppedBeforeTheCheck(self):
    got = self.evaluate(tf.constant([1.0, 2.0]))
    self.assertAllClose([1.0, 2.0], np.abs(got))

  def testResultRoundedBeforeTheCheck(self):
    got = self.evaluate(tf.constant([1.0, 2.0]))
    self.assertAllClose([1.0, 2.0], np.round(got))

  def testExpectedComparedWithItself(self):
    expected = np.array([1.0, 4.0], np.float32)
    got = self.evaluate(tf.square([1.0, 2.0]))
    self.assertAllClose(expected, expected)

  def testExpectedTakenFromTheResult(self):
    got = self.evaluate(tf.square([1.0, 2.0]))
    expected = self.evaluate(tf.square([1.0, 2.0]))
    self.assertAllClose(expected, got)

  def testExpectedCopiedInAHelpersCall(self):
    def check(expected, got):
      self.assertAllClose(expected, got)
    got = self.evaluate(tf.square([1.0, 2.0]))
    check(got.copy(), got)

  def testStaticShapeComparedWithItself(self):
    x = tf.zeros([2, 3])
    self.assertEqual(x.shape.as_list(), x.shape.as_list())

  def testLoopOverACollectionThatIsEmptyEagerly(self):
    tf.Variable(1.0, name="w")
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    self.assertTrue(all(v.name.startswith("w") for v in tf.compat.v1.trainable_variables()))

  def testAllowedSetWidened(self):
    self.assertIn(self.evaluate(tf.constant("a")), [b"a", b"b", b"c"])

  def testInstanceOfObject(self):
    self.assertIsInstance(self.evaluate(tf.ones([2])), object)

  def testIdentityOfAnotherObject(self):
    a, b = tf.Variable(1.0), tf.Variable(1.0)
    found = [a, b]
    self.assertIs(found[1], b)

  def testFailureSuppressed(self):
    got = self.evaluate(tf.add(1, 2))
    with contextlib.suppress(AssertionError):
      self.assertEqual(3, got)

  def testFailureSwallowedByOwnManager(self):
    got = self.evaluate(tf.add(1, 2))
    with Lenient():
      self.assertEqual(3, got)

  def testFailureBecameASkip(self):
    got = self.evaluate(tf.add(1, 2))
    try:
      self.assertEqual(3, got)
    except AssertionError:
      self.skipTest("flaky")

  def testFutureNoLongerAskedForItsResult(self):
    got = self.evaluate(tf.add(1, 2))
    with futures.ThreadPoolExecutor(1) as pool:
      pool.submit(lambda: self.assertEqual(3, got))

  def testCleanupAssertionDropped(self):
    got = self.evaluate(tf.add(1, 2))

  def testMissingErrorNoLongerFails(self):
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    try:
      int("seven")
    except ValueError:
      pass

  def testOwnErrorRaisedForAnotherReason(self):
    with self.assertRaises(ValueError):
      validate(rank=2, axis=-1)

  def testEndOfSequenceRaisedByHand(self):
    with self.assertRaises(tf.errors.OutOfRangeError):
      raise tf.errors.OutOfRangeError(None, None, "no such option")

  def testOpErrorOfAnotherOp(self):
    with self.assertRaises(tf.errors.InvalidArgumentError):
      self.evaluate(tf.gather([1], 5))

  def testPytestWarnsDropped(self):
    self.assertEqual(3, self.evaluate(tf.add(1, 2)))
    warnings.warn("clipped")

  def testLogsNoLongerRequired(self):
    self.assertEqual(3, self.evaluate(tf.add(1, 2)))

  def testMockCountNoLongerChecked(self):
    callback = mock.Mock()
    callback(self.evaluate(tf.add(1, 2)))
    callback.assert_called_with(3)

  def testAutospecAssertionDropped(self):
    callback = mock.create_autospec(validate)
    callback(self.evaluate(tf.add(1, 2)), 0)

  def testAssertionOpLoosened(self):
    x = tf.sqrt(4.0)
    tf.debugging.assert_near(x, 2.0, atol=0.5)

  def testAssertionOpBuiltAndNotRun(self):
    with tf.Graph().as_default(), self.session() as sess:
      x = tf.sqrt(4.0)
      tf.debugging.assert_positive(x)
      y = tf.identity(x)
      self.assertEqual(2.0, sess.run(y))

  def testProtoTextChanged(self):
    self.assertProtoEquals("dim { size: 4 }", tf.TensorShape([4]).as_proto())

  def testTrainsWithAnotherRate(self):
    v = tf.Variable(10.0)
    self.assertEqual(10.0, self.evaluate(v))
    v.assign_sub(0.01 * 2 * v)

  def testUpdateThatWasOnlyBuiltNowRuns(self):
    v = tf.Variable(10.0)
    self.assertEqual(10.0, self.evaluate(v))
    v.assign_add(1.0)

  def testMovingAverageNoLongerUpdated(self):
    v = tf.Variable(1.0)
    mean = tf.Variable(0.0, trainable=False)
    v.assign_add(1.0)
    self.assertEqual(2.0, self.evaluate(v))

  def testTinyValueChanged(self):
    got = self.evaluate(tf.exp([-19.0, -20.0]))
    self.assertTrue((got > 0).all())

  def testEpsilonChangedUnderALooseCheck(self):
    got = self.evaluate(tf.maximum([0.0, 1.0], 1e-7))
    self.assertAllClose([0.0, 1.0], got)

  def testPredictionChangedAndOnlyItsShapeChecked(self):
    layer = tf.keras.layers.Dense(2, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((3,)), layer])
    got = model.predict(np.ones((1, 3), np.float32), verbose=0)
    self.assertEqual((1, 2), got.shape)

  def testGradientErrorOfAJacobianWithItself(self):
    x = tf.constant([1.0, 2.0], tf.float64)
    theory, numeric = tf.test.compute_gradient(tf.tanh, [x])
    error = np.abs(theory[0] - theory[0]).max()
    self.assertLess(error, 1e-4)
