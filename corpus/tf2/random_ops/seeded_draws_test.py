"""Random ops that have a seed of their own."""

import os
import sys

import numpy as np
import tensorflow as tf

sys.path.append(os.path.dirname(__file__))  # For the support module.
from _tf1_0ac4bf_support import _tf1_graph_mode_class


@_tf1_graph_mode_class()
class SeededDrawsTest(tf.test.TestCase):
    def testEachRunDrawsAgain(self):
        draw = tf.random.uniform([4], seed=11)
        with self.cached_session():
            first, second = self.evaluate(draw), self.evaluate(draw)
        self.assertEqual(8, len(set(first) | set(second)))
        self.assertAllInRange(first, 0.0, 1.0)

    def testOneRunDrawsOnce(self):
        noise = tf.random.normal([3], seed=2)
        with self.cached_session(use_gpu=False):
            plus, minus = self.evaluate([noise + 1.0, noise - 1.0])
        self.assertAllClose([2.0, 2.0, 2.0], plus - minus)

    def testNewSessionStartsOver(self):
        tf.random.set_seed(1234)
        dice = tf.random.uniform([6], 1, 7, dtype=tf.int32, seed=5)
        with tf.compat.v1.Session():
            first = self.evaluate(dice)
        with tf.compat.v1.Session():
            self.assertAllEqual(first, self.evaluate(dice))
        self.assertAllInRange(first, 1, 6)

    def testTruncatedNormalMoments(self):
        with self.cached_session(use_gpu=False):
            sample = tf.random.truncated_normal([2000], mean=5.0, stddev=0.5, seed=8).eval()
        self.assertAllInRange(sample, 4.0, 6.0)
        self.assertNear(5.0, sample.mean(), 0.05)

    def testShuffleIsAPermutation(self):
        with self.cached_session(use_gpu=False):
            order = self.evaluate(tf.random.shuffle(tf.range(12), seed=3))
        self.assertEqual(list(range(12)), sorted(order))
        self.assertNotEqual(list(range(12)), list(order))

    def testDropoutKeepsMostValues(self):
        with self.cached_session(use_gpu=False):
            kept = self.evaluate(
                tf.nn.dropout(tf.ones([1000]), rate=0.2, seed=4))
        self.assertAllClose([0.0, 1.25], np.unique(kept))
        self.assertNear(800, np.count_nonzero(kept), 50)

    def testMultinomialAvoidsImpossibleClasses(self):
        logits = tf.math.log([[0.5, 0.0, 0.5]])
        with self.cached_session(use_gpu=False):
            classes = self.evaluate(
                tf.random.categorical(logits, 40, seed=6, name="multinomial"))
        self.assertEqual({0, 2}, set(classes[0].tolist()))

    def testStatelessDrawsRepeat(self):
        draw = tf.random.stateless_normal([3], seed=[7, 9])
        other = tf.random.stateless_normal([3], seed=[7, 10])
        with self.cached_session():
            self.assertAllEqual(draw.eval(), draw.eval())
            self.assertNotAllClose(draw.eval(), other.eval())


if __name__ == "__main__":
    tf.test.main()
