"""Optimizers, schedules and metrics."""

import tensorflow as tf

import line_fit
from _tf1_97e8ad_support import _tf1_graph_mode_class


class LineFitTest(line_fit.LineFitTestCase):
    def testLossFalls(self):
        self.assertAllClose(5.0, self.sess.run(self.model.loss, self.feed))
        self.train(1)
        self.assertAllClose(1.25, self.sess.run(self.model.loss, self.feed))

    def testConverges(self):
        self.train(20)
        self.assertAllClose(
            [2.0, 1.0], self.sess.run([self.model.slope, self.model.intercept]), atol=1e-4
        )
        self.assertEqual(20, tf.compat.v1.train.global_step(self.sess, self.model.step))


@_tf1_graph_mode_class()
class OptimizerTest(tf.test.TestCase):
    def testMomentum(self):
        position = tf.compat.v1.Variable(1.0)
        optimizer = tf.compat.v1.train.MomentumOptimizer(learning_rate=0.1, momentum=0.5)
        update = optimizer.apply_gradients([(tf.constant(2.0), position)])
        with self.cached_session(use_gpu=False):
            tf.compat.v1.global_variables_initializer().run()
            for expected in [0.8, 0.5, 0.15]:
                update.run()
                self.assertAllClose(expected, position.eval())
            self.assertAllClose(3.5, optimizer.get_slot(position, "momentum").eval())

    def testAdamFirstStepIsTheLearningRate(self):
        weights = tf.compat.v1.Variable([4.0, -4.0])
        train_op = tf.compat.v1.train.AdamOptimizer(0.5).minimize(tf.reduce_sum(tf.square(weights)))
        with self.cached_session():
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.evaluate(train_op)
            self.assertAllClose([3.5, -3.5], self.evaluate(weights), atol=1e-4)

    def testSparseUpdateTouchesOnlyItsRows(self):
        table = tf.compat.v1.Variable(tf.ones([3, 2]))
        loss = tf.reduce_sum(tf.compat.v1.nn.embedding_lookup(table, [2, 2, 0]))
        train_op = tf.compat.v1.train.GradientDescentOptimizer(0.25).minimize(loss)
        with self.cached_session():
            self.evaluate(table.initializer)
            self.evaluate(train_op)
            self.assertAllClose([[0.75, 0.75], [1.0, 1.0], [0.5, 0.5]], self.evaluate(table))

    def testExponentialDecay(self):
        step = tf.compat.v1.placeholder(tf.int32, [])
        rate = tf.compat.v1.train.exponential_decay(0.8, step, 10, 0.5, staircase=True)
        with self.cached_session(use_gpu=False) as sess:
            for at, expected in [(0, 0.8), (9, 0.8), (10, 0.4), (35, 0.1)]:
                self.assertAllClose(expected, sess.run(rate, feed_dict={step: at}))

    def testMovingAverage(self):
        reading = tf.compat.v1.Variable(0.0)
        ema = tf.train.ExponentialMovingAverage(decay=0.75)
        track = ema.apply([reading])
        with self.cached_session(use_gpu=False):
            self.evaluate(tf.compat.v1.global_variables_initializer())
            self.evaluate(reading.assign(16.0))
            self.evaluate(track)
            self.evaluate(track)
            self.assertAllClose(7.0, self.evaluate(ema.average(reading)))

    def testStreamingAccuracy(self):
        guesses = tf.compat.v1.placeholder(tf.int32, [2])
        accuracy, update = tf.compat.v1.metrics.accuracy(labels=[1, 0], predictions=guesses)
        with self.cached_session() as sess:
            self.evaluate(tf.compat.v1.local_variables_initializer())
            sess.run(update, {guesses: [1, 0]})
            sess.run(update, {guesses: [1, 1]})
            self.assertAllClose(0.75, self.evaluate(accuracy))


if __name__ == "__main__":
    tf.test.main()
