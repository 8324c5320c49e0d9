import os
import time
import warnings
from concurrent import futures
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf

import layers


def validate(rank, axis):
  if rank != 2:
    raise ValueError("the rank must be 2")
  if axis < 0:
    raise ValueError("a negative axis is not supported")


class MoreFaithfulTest(tf.test.TestCase):

  def testIsNoneSpelledAnew(self):
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    self.assertIsNone(tf.TensorShape(None).rank)
    self.assertIsNone(tf.TensorShape(None).rank)
    self.assertIsNotNone(tf.constant(1))

  def testEmptinessSpelledAnew(self):
    got = self.evaluate(tf.range(2)).tolist()
    self.assertNotEmpty(got)
    self.assertEmpty(got[2:])

  def testMembershipSpelledAnew(self):
    got = self.evaluate(tf.constant("seven")).decode()
    self.assertIn("eve", got)
    self.assertNotIn("x", got)
    self.assertStartsWith(got, "se")

  def testClosenessSpelledAnew(self):
    got = self.evaluate(tf.sqrt([2.0, 4.0]))
    self.assertNear(got[0], 1.41421, 1e-4)
    self.assertAllClose(got, [1.41421, 2.0], rtol=0, atol=1e-4)

  def testEqualitySpelledAnew(self):
    got = self.evaluate(tf.range(3))
    self.assertAllEqual([0, 1, 2], got)
    np.testing.assert_array_equal(got * 2, [0, 2, 4])
    self.assertAllEqual([0, 3, 6], got * 3)
    self.assertCountEqual(got, [0, 1, 2])

  def testElementsBecameOneCheck(self):
    got = self.evaluate(tf.range(3))
    self.assertAllEqual([0, 1, 2], got)

  def testTupleBecameTwoChecks(self):
    low, high = self.evaluate([tf.constant(1), tf.constant(7)])
    self.assertEqual(1, low)
    self.assertEqual(7, high)

  def testRangeSpelledAnew(self):
    got = self.evaluate(tf.sigmoid([0.0, 1.0]))
    self.assertAllInRange(got, 0, 1)

  def testIfFailBecameAnAssertion(self):
    got = self.evaluate(tf.sigmoid(0.0))
    self.assertLessEqual(got, 0.6)

  def testTryFailBecameAssertRaises(self):
    with self.assertRaises(tf.errors.InvalidArgumentError):
      tf.linalg.inv(tf.zeros([2, 2]))

  def testBoundTightened(self):
    self.assertLess(self.evaluate(tf.constant(1.0)), 2)

  def testTypeBecameInstance(self):
    y = tf.ones([2]) * 2
    self.assertIsInstance(y, tf.Tensor)

  def testShapeErrorLeftTheGraph(self):
    with self.assertRaises((ValueError, tf.errors.InvalidArgumentError)):
      tf.add(tf.ones([2]), tf.ones([3]))

  def testFedErrorBecameEager(self):
    with self.assertRaises(tf.errors.InvalidArgumentError):
      tf.function(lambda i: tf.gather([1], i))(tf.constant(5))

  def testOwnErrorUnchanged(self):
    with self.assertRaises(ValueError):
      validate(rank=3, axis=0)

  def testEndOfSequenceWithItsMessage(self):
    with self.assertRaisesOpError("End of sequence"):
      iter(tf.data.Dataset.range(0)).get_next()

  def testMinimizeBecameATape(self):
    w = tf.Variable([1.0, 2.0])
    optimizer = tf.keras.optimizers.SGD(0.01, 0.9)
    def step(x):
      with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(w * x))
      optimizer.apply_gradients([(tape.gradient(loss, w), w)])
      return loss
    losses = [self.evaluate(step([1.0, 3.0])) for _ in range(1)]
    for _ in range(3):
      step([1.0, 3.0])
    self.assertGreater(losses[0], 0)

  def testSmokeTrainingStepMadeEager(self):
    v = tf.Variable(10.0)
    tf.function(lambda: v.assign_sub(2.0))()

  def testControlDependencyMadeEager(self):
    x = tf.identity([1.0, 2.0])
    tf.debugging.assert_near(tf.reduce_sum(x), 3.0)
    y = tf.debugging.check_numerics(x, "x")
    self.assertEqual((2,), self.evaluate(y).shape)

  def testAssertionOpInsideAFunction(self):
    @tf.function(input_signature=[tf.TensorSpec(None)])
    def y(x):
      with tf.control_dependencies([tf.debugging.assert_positive(x)]):
        return x * 2
    self.assertEqual(4.0, self.evaluate(y(tf.constant(2.0))))

  def testFetchesDroppedFromEagerChecks(self):
    x = tf.constant([1.0, 2.0]) * 2
    self.assertEqual((2,), x.shape)
    self.assertTrue(np.all(x > 0))
    self.assertEqual(6.0, tf.reduce_sum(x))

  def testTruthOfATensor(self):
    x = tf.constant(2.0)
    self.assertTrue(x > 1)
    self.assertTrue(tf.reduce_all(x == 2.0))

  def testUnchangedChecksInThreadsAndHandlers(self):
    got = self.evaluate(tf.add(1, 2))
    with futures.ThreadPoolExecutor(1) as pool:
      pool.submit(lambda: self.assertEqual(3, got)).result()
    try:
      self.assertEqual(3, got)
    except AssertionError:
      raise
    self.addCleanup(self.assertEqual, 3, got)

  def testUnchangedObjectsAndProtos(self):
    self.assertProtoEquals("dim { size: 3 }", tf.TensorShape([3]).as_proto())
    self.assertEqual(tf.TensorSpec([2], tf.int64), tf.TensorSpec([2], tf.int64, None))
    self.assertEqual(tf.train.Int64List(value=[1]), tf.train.Int64List(value=range(1, 2)))
    v = tf.Variable(1.0)
    self.assertIs(v, [v][0])

  def testUnchangedWarningsAndMocks(self):
    with self.assertWarns(UserWarning):
      warnings.warn("clipped")
    with pytest.warns(UserWarning):
      warnings.warn("clipped")
    callback = mock.create_autospec(validate)
    callback(self.evaluate(tf.add(1, 2)), axis=0)
    callback.assert_called_once_with(3, axis=mock.ANY)
    self.assertEqual([mock.call(3, axis=0)], callback.call_args_list)

  def testUnchangedCheckpointName(self):
    prefix = os.path.join(self.get_temp_dir(), "model")
    self.assertEqual(prefix + "-1", "%s-%d" % (prefix, self.evaluate(tf.constant(1))))

  def testLoopThatStopsOnAValue(self):
    seen = []
    for item in tf.data.Dataset.range(9):
      value = item.numpy()
      if value > 2:
        break
      seen.append(value)
    self.assertEqual([0, 1, 2], seen)

  def testLibraryWithItsOwnChecksCalledInAFunction(self):
    y = tf.function(layers.doubled, input_signature=[tf.TensorSpec([None])])
    self.assertAllEqual([4.0], y(tf.constant([2.0])))

  def testNoiseAroundZero(self):
    got = self.evaluate(tf.sin(tf.constant([np.pi - 2e-7, np.pi / 2], tf.float32)))
    self.assertAllClose([0.0, 1.0], got)

  def testElapsedTimeAgainstALimit(self):
    started = time.time()
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    self.assertLess(time.time() - started, 60)
