import tensorflow as tf


class TrainingTest(tf.test.TestCase):
    def test_fed_steps(self):
        weight = tf.Variable(1.0)
        count = tf.Variable(0, trainable=False)
        x = tf.placeholder(tf.float32, [])
        error = weight * x - 4.0
        optimizer = tf.train.MomentumOptimizer(0.1, 0.5)
        train = optimizer.minimize(error * error, global_step=count, var_list=[weight])
        with self.test_session() as sess:
            sess.run(tf.global_variables_initializer())
            for value in (1.0, 2.0):
                sess.run(train, {x: value})
            self.assertAllClose(2.22, sess.run(weight))
            self.assertEqual(2, sess.run(count))

    def test_loss_falls(self):
        weight = tf.get_variable("weight", initializer=2.0)
        weights = [weight]
        loss = tf.square(weight)
        train = tf.train.GradientDescentOptimizer(0.25).minimize(loss, var_list=weights)
        with self.test_session() as sess:
            tf.variables_initializer(weights).run()
            before = sess.run(loss)
            train.run()
            self.assertEqual([4.0, 1.0], [before, sess.run(loss)])

    def test_given_gradients(self):
        weight = tf.Variable(2.0)
        slope = tf.constant(1.0)
        optimizer = tf.train.AdamOptimizer(0.5)
        update = optimizer.apply_gradients([(slope, weight)])
        with self.test_session():
            tf.global_variables_initializer().run()
            for _ in range(2):
                update.run()
            self.assertAllClose(1.0, weight.eval(), atol=1e-4)
