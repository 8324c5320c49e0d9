"""Random ops that have a seed of their own."""

import numpy as np
import tensorflow as tf


class SeededDrawsTest(tf.test.TestCase):
    def testEachRunDrawsAgain(self):
        draw = tf.random_uniform([4], seed=11)
        with self.test_session() as sess:
            first, second = sess.run(draw), sess.run(draw)
        self.assertEqual(8, len(set(first) | set(second)))
        self.assertAllInRange(first, 0.0, 1.0)

    def testOneRunDrawsOnce(self):
        noise = tf.random_normal([3], seed=2)
        with self.test_session() as sess:
            plus, minus = sess.run([noise + 1.0, noise - 1.0])
        self.assertAllClose([2.0, 2.0, 2.0], plus - minus)

    def testNewSessionStartsOver(self):
        tf.set_random_seed(1234)
        dice = tf.random_uniform([6], 1, 7, dtype=tf.int32, seed=5)
        with tf.Session() as sess:
            first = sess.run(dice)
        with tf.Session() as sess:
            self.assertAllEqual(first, sess.run(dice))
        self.assertAllInRange(first, 1, 6)

    def testTruncatedNormalMoments(self):
        with self.test_session():
            sample = tf.truncated_normal([2000], mean=5.0, stddev=0.5, seed=8).eval()
        self.assertAllInRange(sample, 4.0, 6.0)
        self.assertNear(5.0, sample.mean(), 0.05)

    def testShuffleIsAPermutation(self):
        with self.test_session() as sess:
            order = sess.run(tf.random_shuffle(tf.range(12), seed=3))
        self.assertEqual(list(range(12)), sorted(order))
        self.assertNotEqual(list(range(12)), list(order))

    def testDropoutKeepsMostValues(self):
        with self.test_session() as sess:
            kept = sess.run(tf.nn.dropout(tf.ones([1000]), 0.8, seed=4))
        self.assertAllClose([0.0, 1.25], np.unique(kept))
        self.assertNear(800, np.count_nonzero(kept), 50)

    def testMultinomialAvoidsImpossibleClasses(self):
        logits = tf.log([[0.5, 0.0, 0.5]])
        with self.test_session() as sess:
            classes = sess.run(tf.multinomial(logits, 40, seed=6))
        self.assertEqual({0, 2}, set(classes[0].tolist()))

    def testStatelessDrawsRepeat(self):
        draw = tf.random.stateless_normal([3], seed=[7, 9])
        other = tf.random.stateless_normal([3], seed=[7, 10])
        with self.test_session():
            self.assertAllEqual(draw.eval(), draw.eval())
            self.assertNotAllClose(draw.eval(), other.eval())


if __name__ == "__main__":
    tf.test.main()
