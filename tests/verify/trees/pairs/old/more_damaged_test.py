import logging
import warnings
from concurrent import futures
from unittest import mock

import numpy as np
import pytest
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
    ok = got < 0.6
    self.assertTrue(ok)

  def testBoundInPredicateHelperWidened(self):
    def is_close(a, b):
      return abs(a - b) < 1e-5
    self.assertTrue(is_close(self.evaluate(tf.sqrt(4.0)), 2.0))

  def testBoundInLoopingHelperWidened(self):
    def all_small(values):
      for value in values:
        if value > 3:
          return False
      return True
    self.assertTrue(all_small(self.evaluate(tf.range(3))))

  def testBoundInsideTensorFlowWidened(self):
    x = tf.constant([0.5, 0.7])
    self.assertTrue(self.evaluate(tf.reduce_all(x > 0.4)))

  def testReduceAllBecameReduceAny(self):
    x = tf.constant([0.5, 0.7])
    self.assertTrue(self.evaluate(tf.reduce_all(tf.greater(x, 0.4))))

  def testBoundOfACollectingIfWidened(self):
    wrong = []
    for value in self.evaluate(tf.sqrt([4.0, 4.0])):
      if abs(value - 2.0) > 1e-6:
        wrong.append(value)
    self.assertEqual([], wrong)

  def testBoundOfAnEarlyReturnWidened(self):
    got = self.evaluate(tf.sigmoid(0.0))
    if got < 0.6:
      return
    self.fail("too large")

  def testStaticShapeSortedBeforeTheCheck(self):
    shape = tf.zeros([2, 3]).shape.as_list()
    self.assertEqual([2, 3], shape)

  def testResultCappedBeforeTheCheck(self):
    got = self.evaluate(tf.constant(5.0))
    self.assertEqual(5.0, got)

  def testExpectedCopiedFromAnObject(self):
    got = tf.train.Int64List(value=range(1, 2))
    expected = tf.train.Int64List(value=[1])
    self.assertEqual(expected, got)

  def testSignDroppedAsElementsBecameOneCheck(self):
    got = self.evaluate(tf.range(3))
    for i in range(3):
      self.assertEqual(i, got[i])

  def testBoundInALambdaWidened(self):
    got = self.evaluate(tf.sigmoid(0.0))
    self.addCleanup(lambda: self.assertTrue(0.4 < got < 0.6))

  def testAndBecameOr(self):
    got = self.evaluate(tf.sigmoid(0.0))
    self.assertTrue(got > 0.4 and got < 0.6)

  def testOrTrueAppended(self):
    got = self.evaluate(tf.add(1, 2))
    assert got == 3

  def testGeneratorAllBecameAny(self):
    got = self.evaluate(tf.range(3))
    self.assertTrue(all(x >= 0 for x in got))

  def testGeneratorItselfAsserted(self):
    got = self.evaluate(tf.range(3))
    self.assertTrue(all(x >= 0 for x in got))

  def testComparisonInsideACount(self):
    got = self.evaluate(tf.constant([0.5, 0.7]))
    self.assertEqual(2, (got > 0.4).sum())

  def testLessBecameLessEqual(self):
    self.assertLess(self.evaluate(tf.constant(1)), 2)

  def testAssertTrueWithTwoArguments(self):
    self.assertEqual(3, self.evaluate(tf.add(1, 2)))

  def testOrderNoLongerChecked(self):
    got = self.evaluate(tf.range(3)).tolist()
    self.assertEqual([0, 1, 2], got)

  def testResultSortedBeforeTheCheck(self):
    got = self.evaluate(tf.range(3))
    self.assertAllEqual([0, 1, 2], got)

  def testSignDroppedBeforeTheCheck(self):
    got = self.evaluate(tf.constant([1.0, 2.0]))
    self.assertAllClose([1.0, 2.0], got)

  def testResultRoundedBeforeTheCheck(self):
    got = self.evaluate(tf.constant([1.0, 2.0]))
    self.assertAllClose([1.0, 2.0], got)

  def testExpectedComparedWithItself(self):
    expected = np.array([1.0, 4.0], np.float32)
    got = self.evaluate(tf.square([1.0, 2.0]))
    self.assertAllClose(expected, got)

  def testExpectedTakenFromTheResult(self):
    got = self.evaluate(tf.square([1.0, 2.0]))
    expected = [1.0, 4.0]
    self.assertAllClose(expected, got)

  def testExpectedCopiedInAHelpersCall(self):
    def check(expected, got):
      self.assertAllClose(expected, got)
    got = self.evaluate(tf.square([1.0, 2.0]))
    check([1.0, 4.0], got)

  def testStaticShapeComparedWithItself(self):
    x = tf.zeros([2, 3])
    self.assertEqual([2, 3], x.shape.as_list())

  def testLoopOverACollectionThatIsEmptyEagerly(self):
    tf.Variable(1.0, name="w")
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    self.assertTrue(all(v.name.startswith("w") for v in tf.compat.v1.trainable_variables()))

  def testAllowedSetWidened(self):
    self.assertIn(self.evaluate(tf.constant("a")), [b"a", b"b"])

  def testInstanceOfObject(self):
    self.assertIsInstance(self.evaluate(tf.ones([2])), np.ndarray)

  def testIdentityOfAnotherObject(self):
    a, b = tf.Variable(1.0), tf.Variable(1.0)
    found = [a, b]
    self.assertIs(found[0], a)

  def testFailureSuppressed(self):
    got = self.evaluate(tf.add(1, 2))
    self.assertEqual(3, got)

  def testFailureSwallowedByOwnManager(self):
    got = self.evaluate(tf.add(1, 2))
    self.assertEqual(3, got)

  def testFailureBecameASkip(self):
    got = self.evaluate(tf.add(1, 2))
    self.assertEqual(3, got)

  def testFutureNoLongerAskedForItsResult(self):
    got = self.evaluate(tf.add(1, 2))
    with futures.ThreadPoolExecutor(1) as pool:
      pool.submit(lambda: self.assertEqual(3, got)).result()

  def testCleanupAssertionDropped(self):
    got = self.evaluate(tf.add(1, 2))
    self.addCleanup(self.assertEqual, 3, got)

  def testMissingErrorNoLongerFails(self):
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    try:
      int("seven")
      self.fail("no error")
    except ValueError:
      pass

  def testOwnErrorRaisedForAnotherReason(self):
    with self.assertRaises(ValueError):
      validate(rank=3, axis=0)

  def testEndOfSequenceRaisedByHand(self):
    item = tf.data.Dataset.range(0).make_one_shot_iterator().get_next()
    with self.assertRaises(tf.errors.OutOfRangeError):
      self.evaluate(item)

  def testOpErrorOfAnotherOp(self):
    with self.assertRaises(tf.errors.InvalidArgumentError):
      self.evaluate(tf.matrix_inverse(tf.zeros([2, 2])))

  def testPytestWarnsDropped(self):
    self.assertEqual(3, self.evaluate(tf.add(1, 2)))
    with pytest.warns(UserWarning):
      warnings.warn("clipped")

  def testLogsNoLongerRequired(self):
    self.assertEqual(3, self.evaluate(tf.add(1, 2)))
    with self.assertLogs("own"):
      logging.getLogger("own").warning("clipped")

  def testMockCountNoLongerChecked(self):
    callback = mock.Mock()
    callback(self.evaluate(tf.add(1, 2)))
    callback.assert_called_once_with(3)

  def testAutospecAssertionDropped(self):
    callback = mock.create_autospec(validate)
    callback(self.evaluate(tf.add(1, 2)), 0)
    callback.assert_called_once_with(3, 0)

  def testAssertionOpLoosened(self):
    x = tf.sqrt(4.0)
    self.evaluate(tf.assert_near(x, 2.0, atol=1e-6))

  def testAssertionOpBuiltAndNotRun(self):
    with self.session() as sess:
      x = tf.sqrt(4.0)
      with tf.control_dependencies([tf.debugging.assert_positive(x)]):
        y = tf.identity(x)
      self.assertEqual(2.0, sess.run(y))

  def testProtoTextChanged(self):
    self.assertProtoEquals("dim { size: 3 }", tf.TensorShape([3]).as_proto())

  def testTrainsWithAnotherRate(self):
    v = tf.Variable(10.0)
    self.evaluate(v.initializer)
    self.assertEqual(10.0, self.evaluate(v))
    self.evaluate(tf.train.GradientDescentOptimizer(0.1).minimize(v * v))

  def testUpdateThatWasOnlyBuiltNowRuns(self):
    v = tf.Variable(10.0)
    self.evaluate(v.initializer)
    self.assertEqual(10.0, self.evaluate(v))
    v.assign_add(1.0)

  def testMovingAverageNoLongerUpdated(self):
    v = tf.Variable(1.0)
    mean = tf.Variable(0.0, trainable=False)
    self.evaluate(tf.global_variables_initializer())
    self.evaluate(tf.group(v.assign_add(1.0), mean.assign_add(0.5)))
    self.assertEqual(2.0, self.evaluate(v))

  def testTinyValueChanged(self):
    got = self.evaluate(tf.exp([-17.0, -18.0]))
    self.assertTrue((got > 0).all())

  def testEpsilonChangedUnderALooseCheck(self):
    got = self.evaluate(tf.maximum([0.0, 1.0], 1e-8))
    self.assertAllClose([0.0, 1.0], got)

  def testPredictionChangedAndOnlyItsShapeChecked(self):
    layer = tf.keras.layers.Dense(2, kernel_initializer="ones")
    model = tf.keras.Sequential([tf.keras.Input((3,)), layer])
    got = model.predict(np.ones((1, 3), np.float32), verbose=0)
    self.assertEqual((1, 2), got.shape)

  def testGradientErrorOfAJacobianWithItself(self):
    x = tf.constant([1.0, 2.0], tf.float64)
    with self.session():
      error = tf.test.compute_gradient_error(x, [2], tf.tanh(x), [2])
    self.assertLess(error, 1e-4)
