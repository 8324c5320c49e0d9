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
    self.assertTrue(tf.TensorShape(None).ndims is None)
    self.assertEqual(None, tf.TensorShape(None).ndims)
    self.assertFalse(tf.constant(1) is None)

  def testEmptinessSpelledAnew(self):
    got = self.evaluate(tf.range(2)).tolist()
    self.assertTrue(len(got) > 0)
    self.assertEqual(0, len(got[2:]))

  def testMembershipSpelledAnew(self):
    got = self.evaluate(tf.constant("seven")).decode()
    self.assertTrue("eve" in got)
    self.assertFalse("x" in got)
    self.assertTrue(got.startswith("se"))

  def testClosenessSpelledAnew(self):
    got = self.evaluate(tf.sqrt([2.0, 4.0]))
    self.assertTrue(abs(got[0] - 1.41421) < 1e-4)
    self.assertLess(np.abs(got - [1.41421, 2.0]).max(), 1e-4)

  def testEqualitySpelledAnew(self):
    got = self.evaluate(tf.range(3))
    self.assertTrue((got == [0, 1, 2]).all())
    self.assertTrue(np.array_equal(got * 2, [0, 2, 4]))
    self.assertEqual([0, 3, 6], (got * 3).tolist())
    self.assertEqual(sorted(got), [0, 1, 2])

  def testElementsBecameOneCheck(self):
    got = self.evaluate(tf.range(3))
    for i in range(3):
      self.assertEqual(i, got[i])

  def testTupleBecameTwoChecks(self):
    low, high = self.evaluate([tf.constant(1), tf.constant(7)])
    self.assertEqual((1, 7), (low, high))

  def testRangeSpelledAnew(self):
    got = self.evaluate(tf.sigmoid([0.0, 1.0]))
    self.assertTrue(((got >= 0) & (got <= 1)).all())

  def testIfFailBecameAnAssertion(self):
    got = self.evaluate(tf.sigmoid(0.0))
    if got > 0.6:
      self.fail("too large")

  def testTryFailBecameAssertRaises(self):
    try:
      self.evaluate(tf.matrix_inverse(tf.zeros([2, 2])))
      self.fail("no error")
    except tf.errors.InvalidArgumentError:
      pass

  def testBoundTightened(self):
    self.assertLess(self.evaluate(tf.constant(1.0)), 9)

  def testTypeBecameInstance(self):
    y = tf.ones([2]) * 2
    if tf.Tensor is type(y):  # Not on the emulated TensorFlow 1.
      self.assertEqual(tf.Tensor, type(y))
    else:
      self.assertTrue(isinstance(y, tf.Tensor))

  def testShapeErrorLeftTheGraph(self):
    with self.assertRaises((ValueError, tf.errors.InvalidArgumentError)):
      tf.add(tf.ones([2]), tf.ones([3]))

  def testFedErrorBecameEager(self):
    i = tf.placeholder(tf.int32, [])
    with self.session() as sess, self.assertRaises(tf.errors.InvalidArgumentError):
      sess.run(tf.gather([1], i), {i: 5})

  def testOwnErrorUnchanged(self):
    with self.assertRaises(ValueError):
      validate(rank=3, axis=0)

  def testEndOfSequenceWithItsMessage(self):
    item = tf.data.Dataset.range(0).make_one_shot_iterator().get_next()
    with self.assertRaisesOpError("End of sequence"):
      self.evaluate(item)

  def testMinimizeBecameATape(self):
    w = tf.Variable([1.0, 2.0])
    x = tf.placeholder(tf.float32, [2])
    loss = tf.reduce_sum(tf.square(w * x))
    step = tf.train.MomentumOptimizer(0.01, 0.9).minimize(loss)
    with self.session() as sess:
      sess.run(tf.global_variables_initializer())
      losses = [sess.run([loss, step], {x: [1.0, 3.0]})[0] for _ in range(1)]
      for _ in range(3):
        sess.run(step, {x: [1.0, 3.0]})
    self.assertGreater(losses[0], 0)

  def testSmokeTrainingStepMadeEager(self):
    v = tf.Variable(10.0)
    self.evaluate(v.initializer)
    self.evaluate(v.assign_sub(2.0).op)

  def testControlDependencyMadeEager(self):
    x = tf.identity([1.0, 2.0])
    with tf.control_dependencies([tf.assert_near(tf.reduce_sum(x), 3.0, message="sum")]):
      y = tf.check_numerics(x, "x")
    self.assertEqual((2,), self.evaluate(y).shape)

  def testAssertionOpInsideAFunction(self):
    x = tf.placeholder(tf.float32)
    with tf.control_dependencies([tf.assert_positive(x)]):
      y = x * 2
    with self.session() as sess:
      self.assertEqual(4.0, sess.run(y, {x: 2.0}))

  def testFetchesDroppedFromEagerChecks(self):
    x = self.evaluate(tf.constant([1.0, 2.0]) * 2)
    self.assertEqual((2,), x.shape)
    self.assertTrue(np.all(x > 0))
    self.assertEqual(6.0, x.sum())

  def testTruthOfATensor(self):
    x = tf.constant(2.0)
    self.assertTrue(self.evaluate(x > 1))
    self.assertTrue(self.evaluate(tf.reduce_all(tf.equal(x, 2.0))))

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
    item = tf.data.Dataset.range(9).make_one_shot_iterator().get_next()
    seen = []
    with self.session() as sess:
      while True:
        value = sess.run(item)
        if value > 2:
          break
        seen.append(value)
    self.assertEqual([0, 1, 2], seen)

  def testLibraryWithItsOwnChecksCalledInAFunction(self):
    x = tf.placeholder(tf.float32, [None])
    y = layers.doubled(x)
    with self.session() as sess:
      self.assertAllEqual([4.0], sess.run(y, {x: [2.0]}))

  def testNoiseAroundZero(self):
    got = self.evaluate(tf.sin(tf.constant([np.pi, np.pi / 2], tf.float32)))
    self.assertAllClose([0.0, 1.0], got)

  def testElapsedTimeAgainstALimit(self):
    started = time.time()
    self.assertEqual(1, self.evaluate(tf.constant(1)))
    self.assertLess(time.time() - started, 60)
