"""Optimizers, schedules and metrics."""

import tensorflow as tf

import line_fit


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
        self.assertEqual(20, tf.train.global_step(self.sess, self.model.step))


class OptimizerTest(tf.test.TestCase):
    def testMomentum(self):
        position = tf.Variable(1.0)
        optimizer = tf.train.MomentumOptimizer(learning_rate=0.1, momentum=0.5)
        update = optimizer.apply_gradients([(tf.constant(2.0), position)])
        with self.test_session():
            tf.global_variables_initializer().run()
            for expected in [0.8, 0.5, 0.15]:
                update.run()
                self.assertAllClose(expected, position.eval())
            self.assertAllClose(3.5, optimizer.get_slot(position, "momentum").eval())

    def testAdamFirstStepIsTheLearningRate(self):
        weights = tf.Variable([4.0, -4.0])
        train_op = tf.train.AdamOptimizer(0.5).minimize(tf.reduce_sum(tf.square(weights)))
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            sess.run(train_op)
            self.assertAllClose([3.5, -3.5], sess.run(weights), atol=1e-4)

    def testSparseUpdateTouchesOnlyItsRows(self):
        table = tf.Variable(tf.ones([3, 2]))
        loss = tf.reduce_sum(tf.nn.embedding_lookup(table, [2, 2, 0]))
        train_op = tf.train.GradientDescentOptimizer(0.25).minimize(loss)
        with self.test_session() as sess:
            sess.run(table.initializer)
            sess.run(train_op)
            self.assertAllClose([[0.75, 0.75], [1.0, 1.0], [0.5, 0.5]], sess.run(table))

    def testExponentialDecay(self):
        step = tf.placeholder(tf.int32, [])
        rate = tf.train.exponential_decay(0.8, step, 10, 0.5, staircase=True)
        with self.test_session() as sess:
            for at, expected in [(0, 0.8), (9, 0.8), (10, 0.4), (35, 0.1)]:
                self.assertAllClose(expected, sess.run(rate, feed_dict={step: at}))

    def testMovingAverage(self):
        reading = tf.Variable(0.0)
        ema = tf.train.ExponentialMovingAverage(decay=0.75)
        track = ema.apply([reading])
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            sess.run(reading.assign(16.0))
            sess.run(track)
            sess.run(track)
            self.assertAllClose(7.0, sess.run(ema.average(reading)))

    def testStreamingAccuracy(self):
        guesses = tf.placeholder(tf.int32, [2])
        accuracy, update = tf.metrics.accuracy(labels=[1, 0], predictions=guesses)
        with self.test_session() as sess:
            sess.run(tf.local_variables_initializer())
            sess.run(update, {guesses: [1, 0]})
            sess.run(update, {guesses: [1, 1]})
            self.assertAllClose(0.75, sess.run(accuracy))


if __name__ == "__main__":
    tf.test.main()
